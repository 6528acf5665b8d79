'use strict';

/** Shows the page that the address names: #/, #/graph, #/run, #/TYPE/NAME or #/TYPE/NAME/COLUMN. */
(() => {
  const main = document.getElementById('page');
  const positions = new Map();
  const clicks = new Map();
  const OPENERS = 'summary, .more, .tabs [aria-pressed]';
  let visit;
  let held;

  function decode(part) {
    try {
      return decodeURIComponent(part);
    } catch {
      return part;
    }
  }

  function pageAt([type, name, columnId], parameters) {
    if (!type) return frontPage();
    if (type === 'graph') return graphPage(parameters);
    if (type === 'run') return runPage(parameters);
    const node = Project.node(`${type}/${name}`);
    const column = node?.columnsById.get(columnId?.toLowerCase());
    if (column) return {...columnPage(column), node};
    if (node && !columnId) return {...nodePage(node), node};
    return notFoundPage([name ?? type, columnId].filter(Boolean).join('.'));
  }

  function show() {
    positions.set(visit, scrollY);
    const chosenIn = document.activeElement.closest('select')?.name;
    const [path, query] = location.hash.replace(/^#\/?/, '').split('?');
    Drawings.disposeAll();
    const {title, content, node} = pageAt(path.split('/').map(decode), new URLSearchParams(query));
    document.title = `${title} · ${DATA.project}`;
    main.replaceChildren(el('article', {}, content));
    document.querySelectorAll('#pages a').forEach(link => link.setAttribute('aria-current', link.hash === `#/${path}`));
    Tree.reveal(node);
    // A choice in a drop-down makes a new address, but the reader is still at that drop-down.
    const choice = [...main.querySelectorAll('select')].find(({name}) => name === chosenIn);
    restore(choice ? positions.get(visit) : 0);
    (choice ?? main).focus({preventScroll: true});
  }

  /** Opens again what was open on an earlier visit. Charts get their height late, so the position is held until the reader moves. */
  function restore(usualPosition) {
    if (!history.state) history.replaceState({visit: Math.random()}, '');
    visit = history.state.visit;
    const earlier = clicks.get(visit) ?? [];
    clicks.set(visit, []);
    earlier.forEach(place => main.querySelectorAll(OPENERS)[place]?.click());
    held = positions.get(visit) ?? usualPosition;
    scrollTo(0, held);
  }

  main.addEventListener('click', ({target}) => {
    const opener = target.closest(OPENERS);
    if (opener) clicks.get(visit).push([...main.querySelectorAll(OPENERS)].indexOf(opener));
  }, {capture: true});

  history.scrollRestoration = 'manual';
  new ResizeObserver(() => held && scrollTo(0, held)).observe(main);
  ['wheel', 'pointerdown', 'keydown'].forEach(type => addEventListener(type, () => { held = undefined; }, {passive: true}));

  document.getElementById('project').textContent = DATA.project;
  addEventListener('hashchange', show);
  show();
})();
