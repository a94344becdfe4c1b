// Describes elements, and brings the page in line with a description. Elements that stay are kept,
// so focus, scrolling and a click in progress survive. Text only ever becomes a text node.

/** @typedef {{selector: string, props: Record<string, any>, children: Content[]}} Tag */
/** @typedef {Tag | string | number | false | null | undefined | Content[]} Content */

const SVG = "http://www.w3.org/2000/svg";
/** @type {WeakMap<Node, Tag>} */
const described = new WeakMap();

/**
 * @param {string} selector A tag and its fixed classes, as in `a.button`.
 * @param {Record<string, any>} props Attributes, `on…` handlers, and a `key` for an item of a list.
 * @param {Content[]} children
 * @returns {Tag}
 */
export const h = (selector, props = {}, ...children) => ({ selector, props, children });

/** @param {Element} parent @param {Content[]} content */
export function render(parent, ...content) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const kind = kindOf(described.get(node) ?? "");
    spare.get(kind)?.push(node) ?? spare.set(kind, [node]);
  }
  const children = flatten(content);
  const kept = children.map((child) => takeSameButton(child, spare));
  const nodes = children.map((child, index) =>
    update(kept[index] ?? spare.get(kindOf(child))?.shift() ?? create(child, parent), child),
  );
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * A button that stays keeps its element, so a new neighbour cannot take a tap or the focus from it.
 * @param {Tag | string} child @param {Map<string, ChildNode[]>} spare
 */
function takeSameButton(child, spare) {
  if (typeof child === "string" || child.selector !== "button") return undefined;
  const label = flatten(child.children)
    .filter((part) => typeof part === "string")
    .join("");
  const nodes = spare.get(kindOf(child)) ?? [];
  const index = label ? nodes.findIndex((node) => node.textContent === label) : -1;
  return index < 0 ? undefined : nodes.splice(index, 1)[0];
}

/** @param {Content} content @returns {(Tag | string)[]} */
function flatten(content) {
  if (Array.isArray(content)) return content.flatMap(flatten);
  if (typeof content === "number") return [String(content)];
  return content ? [content] : [];
}

/** @param {Tag | string} child */
const kindOf = (child) => (typeof child === "string" ? "" : `${child.selector} ${child.props.key}`);

/** @param {Tag | string} child @param {Element} parent */
function create(child, parent) {
  if (typeof child === "string") return new Text();
  const [tag] = child.selector.split(".");
  const isDrawing = tag === "svg" || parent.namespaceURI === SVG;
  return isDrawing ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

/** @param {ChildNode} node @param {Tag | string} child */
function update(node, child) {
  if (typeof child === "string") {
    if (node.nodeValue !== child) node.nodeValue = child;
    return node;
  }
  const element = /** @type {HTMLElement} */ (node);
  const [tag, ...classes] = child.selector.split(".");
  const before = described.get(node)?.props ?? {};
  /** @type {Tag["props"]} */
  const props = { ...child.props };
  props.class = [...classes, props.class].filter(Boolean).join(" ") || null;
  for (const name in { ...before, ...props }) {
    if (name === "value" || name === "checked") {
      // The user changes these too, so what was last described says nothing.
      if (Reflect.get(element, name) !== props[name]) Reflect.set(element, name, props[name]);
    } else if (name !== "key" && before[name] !== props[name]) assign(element, name, props[name]);
  }
  described.set(node, { ...child, props, children: [] });
  if (!tag.includes("-")) render(element, child.children); // A custom element draws itself.
  return node;
}

/** @param {HTMLElement} element @param {string} name @param {any} value */
function assign(element, name, value) {
  if (name.startsWith("on") || (value && typeof value === "object")) {
    Reflect.set(element, name, value);
  } else if (name === "style") {
    element.style.cssText = value ?? ""; // The page's policy forbids the attribute.
  } else if (value == null || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else element.setAttribute(name, value);
}
