'use strict';

/** The project at a glance: its size, what failed, and the charts that ask to be here. */
function frontPage() {
  const MOST_LISTED = 12;
  const TEST_WORDS = {pass: 'pass', warn: 'warn', fail: 'fail', error: 'could not run', skipped: 'were skipped', stale: 'are stale', 'not run': 'never ran'};
  const tile = (value, label) => el('div', {class: 'tile'}, el('strong', {}, value), label);
  const tests = Project.nodes.filter(node => node.check);
  const charts = Project.nodes.flatMap(node => node.charts.map(chart => ({chart, node})));
  const [featured, others] = [charts.filter(({chart}) => chart.frontPage), charts.filter(({chart}) => !chart.frontPage)];
  const finals = Project.tables.filter(node => node.type === 'model' && node.children.every(child => child.exposure));
  const exposures = Project.tables.filter(node => node.exposure);
  const some = (nodes, describe) => Parts.some(nodes, MOST_LISTED,
      shown => Parts.table(['Name', ''], shown.map(node => [Parts.nodeLink(node), describe(node)])));

  return {title: 'Overview', content: [
    Parts.heading(DATA.project, el('span', {class: 'quiet'}, `${DATA.engine} · written ${Format.instant(DATA.writtenAt)}`)),
    DATA.lack && Parts.note(DATA.lack),
    Trouble.sections(Project.nodes),
    el('div', {class: 'tiles'},
        d3.sort(d3.groups(Project.tables, node => node.type), ([, nodes]) => -nodes.length)
            .map(([type, nodes]) => tile(Format.number(nodes.length), nodes.length === 1 ? type : `${type}s`)),
        d3.sort(d3.groups(tests, Project.status), ([status]) => Object.keys(TEST_WORDS).indexOf(status))
            .map(([status, some]) => tile(`${Format.number(some.length)} / ${Format.number(tests.length)}`, `tests ${TEST_WORDS[status]}`))),
    featured.length > 0 && el('div', {class: 'charts'},
        d3.sort(featured, ({chart}) => chart.frontPage).map(({chart, node}) => chartCard(chart, node, true))),
    others.length > 0 && Parts.section('More charts', Parts.list(others.map(({chart, node}) => el('a', {href: node.href}, chart.title)))),
    exposures.length > 0 && Parts.section('Exposures', some(exposures, node => markdown(node.description))),
    finals.length > 0 && Parts.section('Final models', some(finals, node => markdown(node.description))),
  ]};
}
