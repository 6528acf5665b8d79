'use strict';

/** A test as a small link, coloured by its last result. */
const checkBadge = test => el('a', {href: test.href, class: 'badge', 'data-tone': Project.status(test), title: Project.status(test)},
    Project.hasFailed(test) && '✕ ', test.check.generic ?? test.name);

/** A column's description, and whose it is if it was inherited. */
const columnDescription = column => [
  markdown(column.description),
  column.describedBy && el('div', {class: 'inherited quiet'}, 'from ', Parts.columnLink(column.describedBy)),
];

const nodePage = (() => {
  const MOST_NEIGHBOURS = 30;
  const LONGEST_HIGHLIGHTED = 100000;

  function lastResult(node) {
    const {last, check} = node;
    return last && [Parts.facts([
      [check ? 'Last result' : 'Last build', [Parts.badge(last.status), Trouble.staleBadge(node)]],
      ['When', Format.instant(last.started)],
      ['Took', [Format.duration(last.millis), Trouble.phases(last) && ` (${Trouble.phases(last)})`]],
      [check ? 'Failing rows' : 'Rows written', last.rows !== null && Format.number(last.rows)],
      ['Detail', Trouble.detail(node)],
    ]), Trouble.message(last)];
  }

  function exposure({exposure: use}) {
    return use && Parts.facts([
      ['Title', use.label],
      ['Type', use.type],
      ['Maturity', use.maturity],
      ['Owner', use.owner.join(', ')],
      ['Address', /^https?:\/\//i.test(use.url) ? el('a', {href: use.url, rel: 'noreferrer'}, use.url) : use.url],
    ]);
  }

  /** The exposures that depend on the node, however indirectly. */
  function usedBy(node) {
    const uses = relatives(node, 'children').filter(other => other.exposure);
    return uses.length > 0 && Parts.section('Used by', Parts.table(['Exposure', 'Type', 'Owner'],
        uses.map(use => [Parts.nodeLink(use), use.exposure.type, use.exposure.owner.join(', ')])));
  }

  function lineage(node) {
    const {items, leftOut} = neighbourhood(node, {up: 1, down: 1, most: MOST_NEIGHBOURS});
    return items.length > 1 && Parts.section(
        ['Lineage', el('a', {href: `#/graph?${new URLSearchParams({focus: node.key, up: 'all', down: 'all'})}`}, 'Open in the graph')],
        diagram({items, focus: node, describe: other => nodeBox(other)}),
        leftOut > 0 && el('p', {class: 'quiet'}, `${Format.count(leftOut, 'neighbour')} not drawn; the lists have them all.`),
        relativeLists(node, Parts.nodeLink));
  }

  /** What a column is to a snapshot. */
  function roleOf({node: {snapshot}, id}) {
    const among = names => names.some(name => name.toLowerCase() === id);
    if (!snapshot || among(snapshot.own)) return null;
    return among(snapshot.key) ? 'key' : (snapshot.checksAll || among(snapshot.checked)) && 'checked';
  }

  function fixture({title, sql: query, rows}) {
    const header = [...new Set(rows.flatMap(({cells}) => Object.keys(cells)))];
    const text = cell => cell == null ? 'NULL' : typeof cell === 'object' ? JSON.stringify(cell) : String(cell);
    return Parts.section(title, query ? el('pre', {class: 'sql'}, query) : rows.length === 0 ? Parts.note('No rows.')
        : Parts.table(header, rows.map(({cells}) => header.map(name => text(cells[name]))), 'plain'));
  }

  function columns(node) {
    const unread = node.compiled.length > 0 && node.rowOrigin?.kind === 'unknown';
    return (node.columns.length > 0 || unread) && Parts.section('Columns',
        unread && Parts.note('Part of this SQL could not be traced, so any input may affect its rows.'),
        node.columns.length > 0 && Parts.table(['Column', 'Type', 'Description', 'Tests'], node.columns.map(column => [
          [el('a', {href: column.href, class: 'name column'}, column.name),
            roleOf(column) && [' ', Parts.badge(roleOf(column))],
            column.origin.kind === 'unknown' && [' ', Parts.badge('unknown')]],
          column.type && el('code', {}, column.type),
          columnDescription(column),
          Project.checksOf(column).map(checkBadge),
        ])));
  }

  function tests(node) {
    const failedFirst = d3.sort(node.checks, test => !Project.hasFailed(test));
    return failedFirst.length > 0 && Parts.section('Tests', Parts.table(['Test', 'Last result', 'Detail'], failedFirst.map(test => [
      el('a', {href: test.href, class: 'name'}, Parts.name(test.name)), Parts.badge(Project.status(test)),
      [Trouble.detail(test), Trouble.staleBadge(test), Trouble.message(test.last)]])));
  }

  function sql(node) {
    const versions = [['Source', node.template], ...node.compiled.map(({label, sql: text}) => [label, text])].filter(([, text]) => text);
    if (versions.length === 0) return null;
    const listing = el('pre', {class: 'sql', tabindex: 0});
    const tabs = versions.map(([label], index) => el('button', {type: 'button', click: () => show(index)}, label));
    function show(chosen) {
      const text = versions[chosen][1];
      const code = el('code', {class: 'language-sql'}, text);
      if (text.length <= LONGEST_HIGHLIGHTED) hljs.highlightElement(code);
      listing.replaceChildren(code);
      tabs.forEach((tab, index) => tab.setAttribute('aria-pressed', index === chosen));
    }
    show(0);
    return Parts.section('SQL', el('div', {class: 'tabs'}, tabs, Parts.copyButton('Copy', () => listing.textContent)), listing);
  }

  function config(node) {
    const entries = Object.entries(node.config ?? {});
    return entries.length > 0 && Parts.section('Config', Parts.facts(entries.map(([key, value]) =>
        [key, el('code', {}, typeof value === 'string' ? value : JSON.stringify(value))])));
  }

  return node => ({title: node.name, content: [
    Parts.heading(Parts.name(node.name), Parts.badge(node.kind)),
    markdown(node.description),
    Parts.facts([
      ['Relation', node.relation && el('code', {}, Parts.name(node.relation))],
      ['File', el('code', {}, Parts.name(node.path))],
      ['Tags', node.tags.join(', ')],
    ]),
    exposure(node), lastResult(node),
    node.charts.length > 0 && el('div', {class: 'charts'}, node.charts.map(chart => chartCard(chart, node))),
    node.expected && [...node.fixtures, node.expected].map(fixture),
    lineage(node), usedBy(node), columns(node), tests(node), sql(node), config(node),
  ]});
})();
