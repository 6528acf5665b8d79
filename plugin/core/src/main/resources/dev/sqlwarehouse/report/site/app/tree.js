'use strict';

/** The project's folders. Each is filled when it is first opened, since there may be thousands of files. */
const Tree = (() => {
  const tree = document.getElementById('tree');
  const toggle = document.getElementById('browse');
  const openers = new Map();
  const links = new Map();

  // Sources, pipes and exposures are declared in any file, so they get folders of their own.
  const foldersOf = node => ['source', 'pipe', 'exposure'].includes(node.type) ? [`${node.type}s`] : node.path.split('/').slice(0, -1);

  function contents(nodes, above) {
    const groups = d3.group(nodes, node => foldersOf(node)[above.length]);
    const files = d3.sort(groups.get(undefined) ?? [], node => node.name);
    groups.delete(undefined);
    files.forEach(node => links.set(node, el('a', {href: node.href, title: node.name}, Parts.dot(node.kind), node.name)));
    return el('div', {},
        d3.sort(groups, ([name]) => name).map(([name, inside]) => folder([...above, name], inside)),
        files.map(node => links.get(node)));
  }

  function folder(path, nodes) {
    const details = el('details', {}, el('summary', {}, path.at(-1), el('span', {class: 'quiet'}, Format.number(nodes.length))));
    const fill = () => details.children.length === 1 && details.append(contents(nodes, path));
    details.addEventListener('toggle', fill);
    openers.set(path.join('/'), () => {
      fill();
      details.open = true;
    });
    return details;
  }

  function setOpen(open) {
    tree.classList.toggle('open', open);
    toggle.setAttribute('aria-expanded', open);
  }

  tree.append(contents(Project.nodes.filter(node => !node.check || /\.sql(\.ftl)?$/i.test(node.path)), []));
  openers.get('models')?.();
  toggle.addEventListener('click', () => setOpen(!tree.classList.contains('open')));

  return {
    /** Marks the node whose page is shown, if there is one. */
    reveal(node) {
      setOpen(false);
      tree.querySelector('[aria-current]')?.removeAttribute('aria-current');
      if (!node) return;
      foldersOf(node).forEach((_, index, parts) => openers.get(parts.slice(0, index + 1).join('/'))?.());
      links.get(node)?.setAttribute('aria-current', 'page');
      links.get(node)?.scrollIntoView({block: 'nearest'});
    },
  };
})();
