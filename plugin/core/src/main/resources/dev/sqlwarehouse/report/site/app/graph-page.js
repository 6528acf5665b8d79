'use strict';

/** A node as a box of a diagram. */
function nodeBox(node, {colour = 'kind', href = node.href} = {}) {
  const caption = node.last ? `${node.kind} · ${Project.status(node)}` : node.kind;
  return {title: node.name, caption, href, tone: colour === 'status' ? Project.status(node) : node.kind};
}

/** The whole graph where it is small enough to read, and otherwise a neighbourhood. The address holds every choice. */
const graphPage = (() => {
  const MOST_READABLE = 60;
  // Nodes and edges together. Beyond this, the layout would keep the page waiting.
  const MOST_DRAWN_ON_REQUEST = 700;
  const DEPTHS = [['0', 'none'], ['1', '1 step'], ['2', '2 steps'], ['3', '3 steps'], ['all', 'all']];

  const depth = text => text === 'all' ? Infinity : Number(text) || 0;
  const degree = node => node.parents.length + node.children.length;

  const sizeOf = nodes => nodes.length + d3.sum(nodes, node => node.parents.length);

  function folders() {
    const paths = Project.tables.flatMap(({path}) => path.split('/').slice(0, -1)
        .map((_, index, parts) => parts.slice(0, index + 1).join('/')));
    return [...new Set(paths)].sort();
  }

  return parameters => {
    const addressWith = changes => `#/graph?${new URLSearchParams(
        Object.entries({...Object.fromEntries(parameters), ...changes}).filter(([, value]) => value))}`;
    const choice = (label, name, options, chosen) =>
        Parts.choice(label, options, chosen, value => { location.hash = addressWith({[name]: value}); });
    const {up = '2', down = '2', colour = 'kind', folder = ''} = Object.fromEntries(parameters);

    const asked = Project.node(parameters.get('focus'));
    if (parameters.get('focus') && !asked) return notFoundPage(parameters.get('focus').split('/').at(-1));
    const candidates = Project.tables.filter(node => !folder || node.path.startsWith(`${folder}/`));
    const inside = new Set(candidates);
    const bordering = [...new Set(candidates.flatMap(node => [...node.parents, ...node.children]))].filter(node => !inside.has(node));
    const drawable = sizeOf([...candidates, ...bordering]) <= MOST_DRAWN_ON_REQUEST;
    const whole = drawable && (candidates.length <= MOST_READABLE || parameters.has('whole'));
    const focus = asked ?? (whole ? undefined : d3.greatest(candidates, degree));
    const {items, leftOut} = focus
        ? neighbourhood(focus, {up: depth(up), down: depth(down), most: MOST_READABLE})
        : {items: [...candidates, ...bordering], leftOut: 0};
    const further = focus ? neighbourhood(focus, {up: Infinity, down: Infinity, most: Infinity}).items.length - items.length - leftOut : 0;
    const describe = node => ({
      ...nodeBox(node, {colour, href: node === focus ? node.href : addressWith({focus: node.key})}), outside: !focus && !inside.has(node)});

    return {title: 'Graph', content: [
      Parts.heading(focus ? ['Around ', el('a', {href: focus.href}, Parts.name(focus.name))] : 'Graph'),
      el('div', {class: 'controls'},
          focus && [choice('Ancestors', 'up', DEPTHS, up), choice('Descendants', 'down', DEPTHS, down)],
          !asked && choice('Folder', 'folder', [['', 'all'], ...folders().map(path => [path, path])], folder),
          choice('Colour by', 'colour', [['kind', 'kind'], ['status', 'status']], colour),
          focus && drawable && el('a', {href: addressWith({focus: '', whole: 'yes'})}, 'Show all'),
          asked && !drawable && el('a', {href: addressWith({focus: ''})}, 'Clear focus')),
      el('p', {class: 'quiet', id: 'showing'},
          `Showing ${Format.number(items.length)} of ${Format.count(Project.tables.length, 'node')}. `,
          !focus && bordering.length > 0 && `${Format.number(bordering.length)} of them, with dashed borders, lie outside the folder. `,
          focus && !asked && 'There are too many to read, so the best connected one has the focus. ',
          leftOut > 0 && `${Format.count(leftOut, 'more distant relative')} found no room; the lists have them all. `,
          further > 0 && [el('a', {href: addressWith({up: 'all', down: 'all'})}, `Show ${Format.count(further, 'relative')} further away`), '. '],
          'Click a node to focus on it, and again to open it.'),
      focus && relativeLists(focus, Parts.nodeLink),
      items.length > 0 && diagram({items, focus, describe}),
      el('div', {class: 'legend'}, [...new Set(items.map(node => describe(node).tone))].map(tone => el('span', {}, Parts.dot(tone), tone))),
    ]};
  };
})();
