'use strict';

/** Shows the page that the address names: #/, #/graph, #/run, #/TYPE/NAME or #/TYPE/NAME/COLUMN. */
(() => {
  const main = document.getElementById('page');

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
    return {title: 'Not found', content: [
      el('h1', {}, 'Not found'),
      el('p', {}, `The project has no ${[name ?? type, columnId].filter(Boolean).join('.')}. It may have been renamed; try the search.`),
    ]};
  }

  function show() {
    const [path, query] = location.hash.replace(/^#\/?/, '').split('?');
    Drawings.disposeAll();
    const {title, content, node} = pageAt(path.split('/').map(decode), new URLSearchParams(query));
    document.title = `${title} · ${DATA.project}`;
    main.replaceChildren(el('article', {}, content));
    main.focus({preventScroll: true});
    document.querySelectorAll('#pages a').forEach(link => link.setAttribute('aria-current', link.hash === `#/${path}`));
    Tree.reveal(node);
    scrollTo(0, 0);
  }

  document.getElementById('project').textContent = DATA.project;
  addEventListener('hashchange', show);
  show();
})();
