'use strict';

/** Finds nodes and columns as one types. Every word must match, and a match in a name comes first. */
(() => {
  const MOST_RESULTS = 30;
  const input = document.getElementById('search');
  const list = document.getElementById('results');
  let entries;
  let chosen = 0;

  // Among equal matches, tables come before columns, and those before tests.
  function index() {
    const entry = (item, label, kind, rank, more) => ({
      item, label, kind, rank, name: item.name.toLowerCase(), text: `${label} ${item.description} ${more}`.toLowerCase()});
    return Project.nodes.flatMap(node => [
      entry(node, node.name, node.kind, node.check ? 5 : 0, `${node.path} ${node.tags.join(' ')} ${node.charts.map(({title}) => title)}`),
      ...node.columns.map(column => entry(column, `${node.name}.${column.name}`, 'column', 1.5, '')),
    ]);
  }

  function find(words) {
    entries ??= index();
    const distance = ({name}) => name === words.join('_') ? 0 : name.startsWith(words[0]) ? 1 : words.every(word => name.includes(word)) ? 2 : 4;
    return d3.sort(entries.filter(({text}) => words.every(word => text.includes(word))),
        entry => distance(entry) + entry.rank, entry => entry.label.length);
  }

  function choose(index) {
    const options = list.querySelectorAll('a');
    if (options.length === 0) return;
    chosen = (index + options.length) % options.length;
    options.forEach((option, position) => option.setAttribute('aria-selected', position === chosen));
    options[chosen].scrollIntoView({block: 'nearest'});
    input.setAttribute('aria-activedescendant', options[chosen].id);
  }

  function refresh() {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = words.length > 0 ? find(words) : [];
    list.replaceChildren(el('div', {},
        found.slice(0, MOST_RESULTS).map(({item, label, kind}, position) => el('a', {href: item.href, role: 'option', id: `result-${position}`},
            el('span', {class: 'name'}, Parts.name(label)), Parts.badge(kind), el('span', {class: 'quiet'}, item.description))),
        found.length === 0 && el('p', {class: 'quiet'}, 'Nothing matches.'),
        found.length > MOST_RESULTS && el('p', {class: 'quiet'}, `and ${Format.number(found.length - MOST_RESULTS)} more`)));
    list.hidden = words.length === 0;
    input.setAttribute('aria-expanded', !list.hidden);
    choose(0);
  }

  function close() {
    input.value = '';
    refresh();
  }

  input.addEventListener('input', refresh);
  input.addEventListener('keydown', event => {
    const action = {
      ArrowDown: () => choose(chosen + 1),
      ArrowUp: () => choose(chosen - 1),
      Enter: () => list.querySelectorAll('a')[chosen]?.click(),
      Escape: close,
    }[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  });
  document.addEventListener('click', event => {
    if (event.target !== input && !list.hidden) setTimeout(close);
  });
  document.addEventListener('keydown', event => {
    if (event.key === '/' && event.target !== input) {
      event.preventDefault();
      input.focus();
    }
  });
})();
