'use strict';

/** A chart with its title and, folded away, its rows. Away from its node's page it is `linked` to that. */
const chartCard = (() => {
  const DARK = matchMedia('(prefers-color-scheme: dark)');
  let library;

  // ECharts is as large as all other scripts together, and most pages have no chart.
  function loadLibrary() {
    library ??= new Promise(loaded => document.head.append(el('script', {src: 'lib/echarts/echarts.min.js', load: loaded})));
    return library;
  }

  function plot(chart) {
    const area = el('div', {class: 'plot', role: 'img', 'aria-label': chart.title});
    const key = el('div', {class: 'legend'});
    const colour = name => getComputedStyle(area).getPropertyValue(name).trim();
    let drawn;
    let width;
    function draw() {
      if (width === area.clientWidth) return;
      width = area.clientWidth;
      const {height, legend, remark, options} = chartOptions(chart, {width, text: colour('--text'), quiet: colour('--quiet'), line: colour('--line'), card: colour('--card')});
      key.replaceChildren(...legend.map(entry => el('span', {}, el('span', {class: 'dot', style: `--tone: ${entry.colour}`}), entry.name)), remark);
      area.style.height = `${height}px`;
      drawn?.dispose();
      drawn = echarts.init(area, null, {renderer: 'svg', width, height});
      drawn.setOption(options);
    }
    // Drawing changes the height, which must not happen while sizes are being reported.
    const drawSoon = () => loadLibrary().then(() => requestAnimationFrame(() => area.isConnected && draw()));
    const recolour = () => {
      width = undefined;
      drawSoon();
    };
    DARK.addEventListener('change', recolour);
    Drawings.watch(area, drawSoon, () => {
      DARK.removeEventListener('change', recolour);
      drawn?.dispose();
    });
    return [key, el('div', {class: 'lanes'}, area)];
  }

  function rows(chart) {
    const summary = chart.truncated ? `Only the first ${Format.count(chart.rows.length, 'row')}` : Format.count(chart.rows.length, 'row');
    const details = el('details', {class: chart.truncated && 'truncated'}, el('summary', {}, summary));
    details.firstChild.addEventListener('click', () => details.append(
        Parts.table(chart.header, chart.rows.map(row => row.map(cell => cell ?? 'NULL')), 'plain')), {once: true});
    return details;
  }

  /** For each bar, the columns that say how far it can be trusted. */
  function notes(chart) {
    const {roles, header} = chart;
    const cell = (row, name) => row[header.indexOf(name)] ?? 'NULL';
    const words = name => name.replaceAll('_', ' ');
    const noted = chart.rows.filter(row => roles.note.length > 0 || warningsOf(chart, row).length > 0);
    return noted.length > 0 && el('div', {class: 'notes'}, Parts.list(noted.map(row => [
      `${roles.x.map(name => cell(row, name)).join(' · ')}: `,
      roles.note.map(name => `${words(name)} ${cell(row, name)}`).join(', '), ' ',
      warningsOf(chart, row).map(name => el('span', {class: 'badge', 'data-tone': 'warn'}, words(name)))])));
  }

  function unplaced(chart) {
    const count = chart.rows.length - placedRows(chart).length;
    return count > 0 && Parts.note(`Not drawn: ${Format.count(count, 'row')} where ${placedBy(chart)} is NULL.`);
  }

  return (chart, node, linked) => el('figure', {class: `chart ${chart.type}`},
      el('figcaption', {}, el('h3', {}, chart.title), markdown(chart.description)),
      chart.rows.length > 0 && node.chartNotes.map(note =>
          Parts.note(note, note.startsWith('Stale') && node.builtAt && ` Last built ${Format.instant(node.builtAt)}.`)),
      chart.rows.length > 0 ? [placedRows(chart).length > 0 && plot(chart), unplaced(chart), notes(chart)] : Parts.note(chart.lack || 'No rows.'),
      el('footer', {}, chart.rows.length > 0 && rows(chart), linked && Parts.nodeLink(node)));
})();
