// Describes the page as a tree of views, and changes the document to match one.
//
// The whole page is described anew after each change. Elements that are still wanted stay, and so do
// their focus and scrolling. Text only ever becomes a text node, so nothing that a program prints can
// turn into markup.

const SVG = "http://www.w3.org/2000/svg";

/** The view that each element was last made to match. @type {WeakMap<Node, View>} */
const views = new WeakMap();

/**
 * Makes a view. `selector` is a tag with any classes, as in `div.row.wide`.
 *
 * A property is an attribute, unless it is one of these: `onEVENT` is a handler, `style` is an object,
 * `value` is a field's content, `key` tells an element from its siblings, and `mounted` is called with
 * the element once it is in the document.
 *
 * @param {string} selector
 * @param {Record<string, unknown>} properties
 * @param {Child[]} children
 * @returns {View}
 */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const allClasses = [...classes, properties.class].filter(Boolean).join(" ");
  return {
    tag,
    properties: { ...properties, class: allClasses || null },
    children: flatten(children),
  };
}

/**
 * @param {Child} child
 * @returns {(View | string)[]}
 */
function flatten(child) {
  if (Array.isArray(child)) {
    return child.flatMap(flatten);
  }
  if (child === null || child === undefined || child === false || child === "") {
    return [];
  }
  return [typeof child === "number" ? String(child) : child];
}

/**
 * Makes an element's children match these.
 *
 * @param {Element} parent
 * @param {Child} children
 */
export function draw(parent, children) {
  /** @type {(() => void)[]} */
  const afterwards = [];
  updateChildren(parent, flatten(children), afterwards);
  for (const call of afterwards) {
    call();
  }
}

/**
 * @param {Element} parent
 * @param {(View | string)[]} children
 * @param {(() => void)[]} afterwards
 */
function updateChildren(parent, children, afterwards) {
  /** @type {Map<string, Node[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const kind = kindOf(views.get(node) ?? "");
    spare.set(kind, [...(spare.get(kind) ?? []), node]);
  }
  const nodes = children.map((child) => {
    const node = spare.get(kindOf(child))?.shift() ?? create(parent, child, afterwards);
    update(node, child, afterwards);
    return node;
  });

  // Moving an element would take its focus, so those that are not wanted go first.
  for (const node of [...spare.values()].flat()) {
    parent.removeChild(node);
  }
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) {
      parent.insertBefore(node, parent.childNodes[index] ?? null);
    }
  });
}

/**
 * A node can be used again for any view of the same kind.
 *
 * @param {View | string} view
 */
function kindOf(view) {
  if (typeof view === "string") {
    return "";
  }
  const firstClass = String(view.properties.class).split(" ")[0];
  return `${view.tag} ${firstClass} ${view.properties.key}`;
}

/**
 * @param {Element} parent
 * @param {View | string} view
 * @param {(() => void)[]} afterwards
 * @returns {Node}
 */
function create(parent, view, afterwards) {
  if (typeof view === "string") {
    return document.createTextNode(view);
  }
  const isSvg = view.tag === "svg" || parent.namespaceURI === SVG;
  const element = isSvg
    ? document.createElementNS(SVG, view.tag)
    : document.createElement(view.tag);
  const { mounted } = view.properties;
  if (typeof mounted === "function") {
    afterwards.push(() => mounted(element));
  }
  return element;
}

/**
 * @param {Node} node
 * @param {View | string} view
 * @param {(() => void)[]} afterwards
 */
function update(node, view, afterwards) {
  if (typeof view === "string") {
    if (node.nodeValue !== view) {
      node.nodeValue = view;
    }
    return;
  }
  const element = /** @type {HTMLElement} */ (node);
  const old = views.get(node)?.properties ?? {};
  views.set(node, view);
  updateChildren(element, view.children, afterwards);
  for (const name of new Set([...Object.keys(old), ...Object.keys(view.properties)])) {
    if (old[name] !== view.properties[name] && name !== "key" && name !== "mounted") {
      setProperty(element, name, view.properties[name]);
    }
  }
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {unknown} value
 */
function setProperty(element, name, value) {
  if (name.startsWith("on") || name === "value") {
    if (Reflect.get(element, name) !== value) {
      Reflect.set(element, name, value ?? null);
    }
  } else if (name === "style") {
    for (const [property, setting] of Object.entries(value ?? {})) {
      element.style.setProperty(property, String(setting));
    }
  } else if (value === null || value === undefined || value === false) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value === true ? "" : String(value));
  }
}
