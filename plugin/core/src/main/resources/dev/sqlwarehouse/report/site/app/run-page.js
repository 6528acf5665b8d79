'use strict';

/** The last run as a timeline, a row a node. */
function runPage(parameters) {
  const MOST_AT_FIRST = 200;
  const {run} = DATA;
  if (!run?.steps.length) return {title: 'Last run', content: [Parts.heading('Last run'), Parts.note(DATA.lack || 'None of its nodes is left in the project.'),
    Trouble.sections([])]};

  const critical = new Set(run.criticalPath);
  const ran = run.steps.filter(step => step.status !== 'skipped');
  const start = d3.min(ran, step => step.started) ?? run.steps[0].started;
  const span = Math.max(1, (d3.max(ran, step => step.started + step.millis) ?? start) - start);
  const builds = run.steps.filter(step => !Project.node(step.key).check);
  const slowest = new Set(d3.sort(builds, step => -step.millis).slice(0, MOST_AT_FIRST));
  const filters = new Map([
    ['nodes', step => slowest.has(step) || critical.has(step.key) || ['error', 'fail', 'warn'].includes(step.status)],
    ['critical', step => critical.has(step.key)],
    ['all', () => true],
  ]);
  const show = filters.has(parameters.get('show')) ? parameters.get('show') : 'nodes';
  const percent = millis => `${100 * millis / span}%`;

  const row = step => el('div', {class: critical.has(step.key) ? 'step critical' : 'step', title: step.message || step.detail},
      Parts.nodeLink(Project.node(step.key)),
      el('div', {class: 'track'}, step.status !== 'skipped' && el('div', {
        class: 'span', 'data-tone': step.status, style: `left: ${percent(step.started - start)}; width: ${percent(step.millis)}`})),
      ['success', 'pass'].includes(step.status) ? el('span', {class: 'quiet'}, Format.duration(step.millis)) : Parts.badge(step.status));

  return {title: 'Last run', content: [
    Parts.heading('Last run'),
    Parts.facts([
      ['Goal', el('code', {}, `warehouse:${run.goal}`)],
      ['Started', Format.instant(start)],
      ['Took', Format.duration(span)],
      ['Critical path', `${Format.duration(d3.sum(ran.filter(step => critical.has(step.key)), step => step.millis))}, ${Format.count(critical.size, 'node')}`],
      ['Results', d3.groups([...run.steps, ...run.otherFailures.map(({last}) => last)], step => step.status)
          .map(([status, steps]) => `${Format.number(steps.length)} ${status}`).join(', ')],
    ]),
    Trouble.sections(run.steps.map(step => Project.node(step.key))),
    el('h2', {}, 'Timeline'),
    el('p', {class: 'chain'}, run.criticalPath.map((key, index) => [index > 0 && ' → ', Parts.nodeLink(Project.node(key))])),
    el('div', {class: 'controls'},
        Parts.choice('Show', [
          ['nodes', builds.length > MOST_AT_FIRST ? 'the slowest builds, and failures' : 'builds and failures'],
          ['critical', 'the critical path'],
          ['all', 'everything'],
        ], show, value => { location.hash = `#/run?show=${value}`; }),
        el('span', {class: 'quiet'}, Parts.dot('critical'), 'The critical path is the longest chain of nodes that had to wait for each other.')),
    el('div', {class: 'steps'},
        el('div', {class: 'step scale quiet'}, el('span', {}),
            el('div', {}, [0, 0.5, 1].map(share => el('span', {}, Format.duration(share * span))))),
        d3.sort(run.steps.filter(filters.get(show)), step => step.status === 'skipped', step => step.started).map(row)),
  ]};
}
