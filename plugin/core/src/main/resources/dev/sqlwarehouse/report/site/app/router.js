'use strict';

/** Shows the page that the address names: #/, #/graph, #/run, #/TYPE/NAME or #/TYPE/NAME/COLUMN. */
(() => {
  const main = document.getElementById('page');
  const positions = new Map();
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
    const [path, query] = location.hash.replace(/^#\/?/, '').split('?');
    Drawings.disposeAll();
    const {title, content, node} = pageAt(path.split('/').map(decode), new URLSearchParams(query));
    document.title = `${title} · ${DATA.project}`;
    main.replaceChildren(el('article', {}, content));
    main.focus({preventScroll: true});
    document.querySelectorAll('#pages a').forEach(link => link.setAttribute('aria-current', link.hash === `#/${path}`));
    Tree.reveal(node);
    restoreScroll();
  }

  // Charts get their height late, so the position is held until the reader moves.
  function restoreScroll() {
    if (!history.state) history.replaceState({visit: Math.random()}, '');
    visit = history.state.visit;
    held = positions.get(visit);
    scrollTo(0, held ?? 0);
  }

  history.scrollRestoration = 'manual';
  new ResizeObserver(() => held && scrollTo(0, held)).observe(main);
  ['wheel', 'pointerdown', 'keydown'].forEach(type => addEventListener(type, () => { held = undefined; }, {passive: true}));

  document.getElementById('project').textContent = DATA.project;
  addEventListener('hashchange', show);
  show();
})();
