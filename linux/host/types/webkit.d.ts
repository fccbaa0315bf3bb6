/** The little of WebKitGTK that the host uses. */
declare module "gi://WebKit2?version=4.1" {
  import type Gtk from "gi://Gtk?version=3.0";

  namespace WebKit {
    const HardwareAccelerationPolicy: { ALWAYS: number; NEVER: number };
    const PolicyDecisionType: { NAVIGATION_ACTION: number; RESPONSE: number };
    const UserContentInjectedFrames: { ALL_FRAMES: number };
    const NetworkError: { CANCELLED: number };
    const PolicyError: { FRAME_LOAD_INTERRUPTED_BY_POLICY_CHANGE: number };
    const UserStyleLevel: { USER: number };
    const CacheModel: { DOCUMENT_BROWSER: number };
    function get_major_version(): number;
    function get_minor_version(): number;
    function get_micro_version(): number;

    class Settings {
      constructor(properties: Record<string, string | number | boolean>);
      static get_all_features(): { get_length(): number; get(index: number): Feature };
      hardware_acceleration_policy: number;
      set_feature_enabled(feature: Feature, enabled: boolean): void;
    }
    interface Feature {
      get_identifier(): string;
    }
    class UserStyleSheet {
      constructor(source: string, frames: number, level: number, allowed: null, blocked: null);
    }
    class UserContentManager {
      add_style_sheet(sheet: UserStyleSheet): void;
    }
    class WebsiteDataManager {
      static new_ephemeral(): WebsiteDataManager;
    }
    class WebContext {
      constructor(properties: {
        website_data_manager: WebsiteDataManager;
        process_swap_on_cross_site_navigation_enabled: boolean;
      });
      connect: Signals<{ "download-started"(download: Download): void }>["connect"];
      set_sandbox_enabled(enabled: boolean): void;
      set_cache_model(model: number): void;
      set_preferred_languages(languages: string[]): void;
    }
    interface Request {
      get_uri(): string;
    }
    interface Download extends Signals<{
      "decide-destination"(suggestedName: string): boolean;
      failed(error: { message: string }): void;
      "received-data"(): void;
      finished(): void;
    }> {
      get_web_view(): WebView | null;
      get_request(): Request;
      get_received_data_length(): number;
      cancel(): void;
      set_destination(uri: string): void;
    }
    interface PolicyDecision {
      use(): void;
      ignore(): void;
      download(): void;
      get_navigation_action(): { get_request(): Request };
      get_response(): { get_status_code(): number };
      is_mime_type_supported(): boolean;
      is_main_frame_main_resource(): boolean;
    }
    interface ScriptDialog {
      get_dialog_type(): 0 | 1 | 2 | 3;
      get_message(): string;
      prompt_get_default_text(): string;
      prompt_set_text(text: string): void;
      confirm_set_confirmed(confirmed: boolean): void;
      close(): void;
    }
    interface ViewSignals extends Gtk.WidgetSignals {
      "notify::uri"(): void;
      "notify::title"(): void;
      "web-process-terminated"(): void;
      "decide-policy"(decision: PolicyDecision, type: number): boolean;
      "script-dialog"(dialog: ScriptDialog): boolean;
      "show-option-menu"(menu: { close(): void }): boolean;
      "run-file-chooser"(request: { cancel(): void }): boolean;
      "run-color-chooser"(request: { finish(): void }): boolean;
      authenticate(request: { authenticate(credential: null): void }): boolean;
      "context-menu"(): boolean;
      "notify::has-tooltip"(): void;
      "load-failed"(stage: number, url: string, error: { code: number; message: string }): boolean;
      print(): boolean;
      "drag-begin"(): void;
      "drag-motion"(): boolean;
      "drag-end"(): void;
      create(): WebView | null;
      close(): void;
    }
    class WebView extends Gtk.Widget {
      constructor(
        properties: ({ web_context: WebContext } | { related_view: WebView }) & {
          settings: Settings;
          user_content_manager: UserContentManager;
        },
      );
      connect: Signals<ViewSignals>["connect"];
      readonly uri: string | null;
      get_settings(): Settings;
      readonly title: string | null;
      load_uri(uri: string): void;
      terminate_web_process(): void;
      get_back_forward_list(): { get_nth_item(index: number): object | null };
      go_to_back_forward_list_item(item: object): void;
    }
  }
  export default WebKit;
}
