import WebKit from "gi://WebKit2?version=4.1";

const { ALWAYS, NEVER } = WebKit.HardwareAccelerationPolicy;

const userAgent =
  "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/26.0 Mobile/15E148 Safari/604.1";

/** An overlay scrollbar would take the clicks near the right edge. */
const noScrollbars = "*{scrollbar-width:none!important}";

const features: Record<string, boolean> = {
  // No wheel turns here, so it gains nothing, and it keeps a second copy of each scroll position.
  ThreadedScrolling: false,
};

function settingsWith(compositing: number): WebKit.Settings {
  const settings = new WebKit.Settings({
    user_agent: userAgent,
    enable_developer_extras: true,
    enable_fullscreen: false,
    enable_smooth_scrolling: false,
    hardware_acceleration_policy: compositing,
  });
  const known = WebKit.Settings.get_all_features();
  for (let index = known.get_length() - 1; index >= 0; index--) {
    const feature = known.get(index);
    const enabled = features[feature.get_identifier()];
    if (enabled !== undefined) settings.set_feature_enabled(feature, enabled);
  }
  return settings;
}

/** A view in a profile, or a popup of another view. */
export function newView(origin: WebKit.WebContext | WebKit.WebView): WebKit.WebView {
  const content = new WebKit.UserContentManager();
  const { UserContentInjectedFrames: frames, UserStyleLevel: level } = WebKit;
  content.add_style_sheet(new WebKit.UserStyleSheet(noScrollbars, frames.ALL_FRAMES, level.USER, null, null));
  // Without its compositor, WebKit paints each change on the page's own thread.
  if (origin instanceof WebKit.WebContext)
    return new WebKit.WebView({
      web_context: origin,
      user_content_manager: content,
      settings: settingsWith(ALWAYS),
    });
  // A popup shares its opener's process, where Mesa may crash with two compositors, and WebKit does with one of two.
  origin.get_settings().hardware_acceleration_policy = NEVER;
  return new WebKit.WebView({
    related_view: origin,
    user_content_manager: content,
    settings: settingsWith(NEVER),
  });
}
