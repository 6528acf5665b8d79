'use strict';

/** Makes an element. A string among the children becomes a text node, so users' text is never read as HTML. */
function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? '' : value);
  }
  children.flat(Infinity).filter(child => child || child === 0).forEach(child => element.append(child));
  return element;
}

/** The parts that pages share. */
const Parts = {
  section: (title, ...content) => el('section', {}, el('h2', {}, title), content),

  note: (...content) => el('p', {class: 'note'}, content),

  dot: kind => el('span', {class: 'dot', 'data-tone': kind, title: kind}),

  badge: (text, tone = text) => el('span', {class: 'badge', 'data-tone': tone}, text),

  /** Lets a long name wrap after an underscore, a dot or a slash. */
  name: text => text.split(/(?<=[_./])(?!_)/).map(part => [part, el('wbr', {})]),

  nodeLink: node => el('a', {href: node.href, class: 'name'}, Parts.dot(node.kind), Parts.name(node.name)),

  columnLink: column => el('a', {href: column.href, class: 'name'},
      el('span', {class: 'quiet'}, Parts.name(`${column.node.name}.`)), Parts.name(column.name)),

  list: items => Parts.some(items, 30, shown => el('ul', {class: 'links'}, shown.map(item => el('li', {}, item)))),

  /** Renders the first items, with a button for the rest. */
  some(items, most, render) {
    const expand = () => {
      all.replaceChildren(render(items));
      all.querySelectorAll('li, tbody tr')[most]?.querySelector('a')?.focus();
    };
    const all = el('div', {}, render(items.slice(0, most)),
        items.length > most && el('button', {type: 'button', class: 'more', click: expand}, `Show ${Format.number(items.length - most)} more`));
    return all;
  },

  /** A list that is made when it is opened. */
  folded(title, items, link) {
    const details = el('details', {class: 'folded'}, el('summary', {}, `${title} (${Format.number(items.length)})`));
    details.firstChild.addEventListener('click', () => details.append(Parts.list(items.map(link))), {once: true});
    return items.length > 0 && details;
  },

  /** On a narrow screen, a table of the class "stacks" shows each row as a block. */
  table: (header, rows, style = 'stacks') => el('div', {class: 'table'}, el('table', {class: style},
      el('thead', {}, el('tr', {}, header.map(title => el('th', {scope: 'col'}, title)))),
      el('tbody', {}, rows.map(cells => el('tr', {}, cells.map(cell => el('td', {}, cell))))))),

  /** Pairs of a term and its value; those without a value are left out. */
  facts: pairs => el('dl', {class: 'facts'}, pairs.filter(([, value]) => value).map(([term, value]) =>
      el('div', {}, el('dt', {}, term), el('dd', {}, value)))),

  choice: (label, options, chosen, choose) => el('label', {}, label,
      el('select', {name: label, change: event => choose(event.target.value)},
          options.map(([value, text]) => el('option', {value, selected: value === chosen}, text)))),

  copyButton(label, text) {
    const copy = () => (navigator.clipboard?.writeText(text()) ?? Promise.reject())
        .then(() => { button.textContent = 'Copied'; }, () => prompt(label, text()));
    const button = el('button', {type: 'button', click: copy, blur: () => { button.textContent = label; }}, label);
    return button;
  },

  heading: (title, ...more) => el('div', {class: 'heading'}, el('h1', {}, title), more,
      Parts.copyButton('Copy link', () => location.href)),
};

const notFoundPage = name => ({title: 'Not found', content: [
  el('h1', {}, 'Not found'),
  el('p', {}, `The project has no ${name}. It may have been renamed; try the search.`),
]});

/** Tells drawings their size once they are on the page, and disposes of them when it is left. */
const Drawings = (() => {
  let cleanUps = [];
  return {
    watch(element, resized, dispose = () => {}) {
      const observer = new ResizeObserver(() => element.clientWidth > 0 && resized());
      observer.observe(element);
      cleanUps.push(() => observer.disconnect(), dispose);
    },
    disposeAll() {
      cleanUps.forEach(cleanUp => cleanUp());
      cleanUps = [];
    },
  };
})();
