'use strict';

/** Finds nodes and columns as one types. Every word must match, and a name with all the words comes first. */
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

  /** A plural finds its singular, and the other way round. */
  const formsOf = word => word.length <= 3 ? [word]
      : [word, word.replace(/s$/, ''), word.replace(/(?<=[sxz]|[cs]h)es$/, ''), word.replace(/ies$/, 'y'), word.replace(/y$/, 'ies')];

  function find(typed) {
    entries ??= index();
    const words = typed.map(formsOf);
    const hasAll = text => words.every(forms => forms.some(form => text.includes(form)));
    const isExactly = name => name.split('_').length === words.length && name.split('_').every((part, place) => words[place].includes(part));
    const distance = ({name}) => isExactly(name) ? 0 : words[0].some(form => name.startsWith(form)) ? 1 : 2;
    return d3.sort(entries.filter(({text}) => hasAll(text)),
        entry => !hasAll(entry.name), entry => distance(entry) + entry.rank, entry => entry.label.length);
  }

  function choose(index) {
    const options = list.querySelectorAll('a');
    if (options.length === 0) return;
    chosen = (index + options.length) % options.length;
    options.forEach((option, position) => option.setAttribute('aria-selected', position === chosen));
    options[chosen].scrollIntoView({block: 'nearest'});
    input.setAttribute('aria-activedescendant', options[chosen].id);
  }

  function refresh(most = MOST_RESULTS) {
    const words = input.value.toLowerCase().split(/[^\p{L}\p{N}]+/u).filter(Boolean);
    const found = words.length > 0 ? find(words) : [];
    list.replaceChildren(el('div', {},
        found.slice(0, most).map(({item, label, kind}, position) => el('a', {href: item.href, role: 'option', tabindex: -1, id: `result-${position}`},
            el('span', {class: 'name'}, Parts.name(label)), Parts.badge(kind), el('span', {class: 'quiet'}, item.description))),
        found.length === 0 && el('p', {class: 'quiet'}, 'Nothing matches.'),
        found.length > most && el('button', {type: 'button', class: 'more', tabindex: -1, click: () => showMore(most)},
            `${Format.number(found.length - most)} more`)));
    setOpen(words.length > 0);
    choose(0);
  }

  function showMore(shown) {
    refresh(shown * 10);
    choose(shown);
  }

  function setOpen(open) {
    list.hidden = !open;
    input.setAttribute('aria-expanded', open);
  }

  function close() {
    input.value = '';
    refresh();
  }

  ['input', 'focus'].forEach(type => input.addEventListener(type, () => refresh()));
  input.addEventListener('blur', () => setOpen(false));
  input.addEventListener('keydown', event => {
    const action = {
      ArrowDown: () => chosen + 1 === list.querySelectorAll('a').length && list.querySelector('.more') ? showMore(chosen + 1) : choose(chosen + 1),
      ArrowUp: () => choose(chosen - 1),
      Enter: () => list.querySelectorAll('a')[chosen]?.click(),
      Escape: close,
    }[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  });
  // The input keeps the focus, so the list stays open for the click.
  list.addEventListener('mousedown', event => event.preventDefault());
  list.addEventListener('click', event => event.target.closest('a') && setTimeout(close));
  document.addEventListener('keydown', event => {
    if (event.key === '/' && event.target !== input) {
      event.preventDefault();
      input.focus();
    }
  });
})();
