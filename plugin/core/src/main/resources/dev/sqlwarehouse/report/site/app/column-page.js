'use strict';

/** Where a column comes from, and what it feeds. */
const columnPage = (() => {
  const MOST_DRAWN = 40;

  /** How the column gets its values, in a word. */
  function toneOf({origin, node}) {
    if (origin.kind !== 'computed' || origin.inputs.length > 0) return origin.kind;
    return node.compiled.length > 0 ? 'generated' : 'loaded';
  }

  const MEANINGS = {
    copied: 'Passed on unchanged from:',
    computed: 'Computed from:',
    generated: 'No column: it is a constant, a count of rows or the like.',
    loaded: 'Outside the project: it is loaded as it is.',
    unknown: 'Unknown: the SQL could not be traced this far, or does not give this column.',
  };

  const isUntraced = node => node.rowOrigin?.kind === 'unknown' || node.columns.some(({origin}) => origin.kind === 'unknown');
  const shellWord = text => `'${text.replaceAll("'", "'\\''")}'`;
  const group = (text, links) => links.length > 0 && [el('p', {class: 'quiet'}, text), Parts.list(links)];

  function feeds(column) {
    const groups = [
      group('Its values go into:', column.children.map(Parts.columnLink)),
      group('It filters, joins or groups the rows of:', column.decides.map(Parts.nodeLink)),
      group('These could not be traced in full, and may read it:', column.node.children.filter(isUntraced).map(Parts.nodeLink)),
    ];
    return groups.some(Boolean) ? groups : el('p', {class: 'quiet'}, 'No other column.');
  }

  return column => {
    const {node} = column;
    const {items, leftOut} = neighbourhood(column, {up: Infinity, down: Infinity, most: MOST_DRAWN});
    const describe = item => ({title: item.name, caption: item.node.name, href: item.href, tone: toneOf(item)});
    const checks = Project.checksOf(column);
    const origins = tone => relatives(column, 'parents').filter(other => toneOf(other) === tone);
    // In a selector, ? stands for a character that would end the name.
    const selector = `column:${`${node.name}.${column.id}`.replace(/[\s,+*@]/g, '?')}+`;
    return {title: `${node.name}.${column.name}`, content: [
      Parts.heading([el('a', {href: node.href}, Parts.name(node.name)), '.', el('wbr', {}), Parts.name(column.name)], Parts.badge(toneOf(column))),
      columnDescription(column),
      Parts.facts([
        ['Type', column.type && el('code', {}, column.type)],
        ['Tests', checks.length > 0 && checks.map(checkBadge)],
        ['To list what a change would reach', el('code', {}, DATA.selecting.replace(/\S+$/, option => shellWord(option + selector)))],
      ]),
      items.length > 1 && Parts.section('Column lineage',
          diagram({items, focus: column, describe}),
          el('div', {class: 'legend'}, [...new Set(items.map(toneOf))].map(tone => el('span', {}, Parts.dot(tone), tone)),
              leftOut > 0 && `${Format.count(leftOut, 'more distant column')} not drawn; the lists have them all`),
          Parts.folded('Source columns', origins('loaded'), Parts.columnLink),
          Parts.folded('Counts and constants on the way', origins('generated'), Parts.columnLink),
          Parts.folded('Not traced any further', origins('unknown'), Parts.columnLink),
          relativeLists(column, Parts.columnLink)),
      el('div', {class: 'halves'},
          el('section', {id: 'comes-from'}, el('h2', {}, 'Comes from'),
              el('p', {class: 'quiet'}, MEANINGS[toneOf(column)]), Parts.list(column.parents.map(Parts.columnLink))),
          el('section', {id: 'feeds'}, el('h2', {}, 'Feeds'), feeds(column))),
    ]};
  };
})();
