/** The build points every use of these names here, so a page that has a `Node` or `Map` of its own does no harm. */
export const { Map, Set, WeakMap, WeakSet, WeakRef, Promise, Proxy, Symbol, Error } = window;
export const { AbortController, MessageChannel, MutationObserver, CSS, DataTransfer, File, Request } = window;
export const { Node, NodeFilter, Element, Document, KeyframeEffect, XMLHttpRequest, XPathResult } = window;
export const { HTMLElement, HTMLAnchorElement, HTMLFormElement, HTMLInputElement } = window;
export const {
  Event,
  ClipboardEvent,
  DragEvent,
  InputEvent,
  KeyboardEvent,
  MouseEvent,
  PointerEvent,
  UIEvent,
} = window;
export const atob = window.atob.bind(window);
export const getSelection = window.getSelection.bind(window);
