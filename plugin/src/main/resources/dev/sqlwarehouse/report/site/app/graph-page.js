'use strict';

/** A node as a box of a diagram. */
function nodeBox(node, {colour = 'kind', href = node.href} = {}) {
  const caption = node.last ? `${node.kind} · ${node.last.status}` : node.kind;
  return {title: node.name, caption, href, tone: colour === 'status' ? Project.status(node) : node.kind};
}

/** The whole graph where it is small enough to read, and otherwise a neighbourhood. The address holds every choice. */
const graphPage = (() => {
  const WHOLE = {nodes: 250, edges: 400};
  const MOST_AROUND_FOCUS = 80;
  const DEPTHS = [['0', 'none'], ['1', '1 step'], ['2', '2 steps'], ['3', '3 steps'], ['all', 'all']];

  const depth = text => text === 'all' ? Infinity : Number(text) || 0;
  const degree = node => node.parents.length + node.children.length;

  function fitsWhole(nodes) {
    return nodes.length <= WHOLE.nodes && d3.sum(nodes, node => node.parents.length) <= WHOLE.edges;
  }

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
    const {up = 'all', down = 'all', colour = 'kind', folder = ''} = Object.fromEntries(parameters);

    const asked = Project.node(parameters.get('focus'));
    const candidates = Project.tables.filter(node => !folder || node.path.startsWith(`${folder}/`));
    const focus = asked ?? (fitsWhole(candidates) ? undefined : d3.greatest(candidates, degree));
    const {items, leftOut} = focus
        ? neighbourhood(focus, {up: depth(up), down: depth(down), most: MOST_AROUND_FOCUS})
        : {items: candidates, leftOut: 0};
    const describe = node => nodeBox(node, {colour, href: node === focus ? node.href : addressWith({focus: node.key})});

    return {title: 'Graph', content: [
      Parts.heading(focus ? ['Around ', el('a', {href: focus.href}, Parts.name(focus.name))] : 'Graph'),
      el('div', {class: 'controls'},
          focus && [choice('Ancestors', 'up', DEPTHS, up), choice('Descendants', 'down', DEPTHS, down)],
          !asked && choice('Folder', 'folder', [['', 'all'], ...folders().map(path => [path, path])], folder),
          choice('Colour by', 'colour', [['kind', 'kind'], ['status', 'status']], colour),
          asked && el('a', {href: addressWith({focus: '', up: '', down: ''})}, 'Clear focus')),
      el('p', {class: 'quiet', id: 'showing'},
          `Showing ${Format.number(items.length)} of ${Format.count(Project.tables.length, 'node')}. `,
          focus && !asked && 'The whole is too large to read, so this is the best connected one. ',
          leftOut > 0 && `${Format.number(leftOut)} more distant relatives are left out. `,
          'Click a node to focus on it, and again to open it.'),
      items.length > 0 && diagram({items, focus, describe, fillsPage: true}),
      el('div', {class: 'legend'}, [...new Set(items.map(node => describe(node).tone))].map(tone => el('span', {}, Parts.dot(tone), tone))),
    ]};
  };
})();
