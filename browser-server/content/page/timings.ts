import type { Timings } from "../reader-api.ts";

const milliseconds = (time: number | undefined): number | null => (time ? Math.round(time) : null);

export function timings(slowestListed: number): Timings {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const resources = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  return {
    firstByteMs: milliseconds(navigation?.responseStart),
    firstContentfulPaintMs: milliseconds(
      performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
    ),
    domContentLoadedMs: milliseconds(navigation?.domContentLoadedEventEnd),
    loadMs: milliseconds(navigation?.loadEventEnd),
    elements: document.getElementsByTagName("*").length,
    resources: resources.length,
    transferredBytes: [navigation, ...resources].reduce((sum, entry) => sum + (entry?.transferSize ?? 0), 0),
    slowest: resources
      .sort((a, b) => b.duration - a.duration)
      .slice(0, slowestListed)
      .map(({ name, initiatorType, duration }) => ({
        url: name,
        type: initiatorType,
        durationMs: Math.round(duration),
      })),
  };
}
