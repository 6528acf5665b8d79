'use strict';

/** The last run as a timeline, a row a node. */
function runPage(parameters) {
  const MOST_AT_FIRST = 200;
  const {run} = DATA;
  if (!run?.steps.length) return {title: 'Last run', content: [Parts.heading('Last run'), Parts.note(DATA.lack || 'None of its nodes is left in the project.'),
    Trouble.sections([])]};

  const critical = new Set(run.criticalPath);
  const hooks = run.others.filter(({removed}) => !removed).map(({name, last}) => ({...last, name}));
  const steps = [...hooks, ...run.steps];
  const ran = steps.filter(step => step.status !== 'skipped');
  // A node's start is recorded after any wait for another run, and its time includes that wait.
  const startOf = step => step.started - (step.phases.wait ?? 0);
  const start = d3.min(ran, startOf) ?? run.steps[0].started;
  const span = Math.max(1, (d3.max(ran, step => startOf(step) + step.millis) ?? start) - start);
  const builds = run.steps.filter(step => !Project.node(step.key).check);
  const slowest = new Set([...d3.sort(builds, step => -step.millis).slice(0, MOST_AT_FIRST), ...steps.filter(step => step.millis >= span / 10)]);
  const filters = new Map([
    ['nodes', step => !step.key || slowest.has(step) || critical.has(step.key) || ['error', 'fail', 'warn'].includes(step.status)],
    ['critical', step => critical.has(step.key)],
    ['all', () => true],
  ]);
  const show = filters.has(parameters.get('show')) ? parameters.get('show') : 'nodes';
  const percent = millis => `${100 * millis / span}%`;

  const hasPhases = step => step.status === 'success' && Object.keys(step.phases).length > 0;
  const phaseOf = step => step.key ? 'tests' : 'hooks';

  const row = step => el('div', {class: critical.has(step.key) ? 'step critical' : 'step', title: step.message || Trouble.phases(step) || step.detail},
      step.key ? Parts.nodeLink(Project.node(step.key)) : el('span', {}, Parts.dot('hooks'), step.name),
      el('div', {class: 'track'}, step.status !== 'skipped' && el('div', {
        class: 'span', 'data-tone': step.status === 'pass' || (step.status === 'success' && !step.key) ? phaseOf(step) : step.status,
        style: `left: ${percent(startOf(step) - start)}; width: ${percent(step.millis)}`},
          hasPhases(step) && Object.entries(step.phases).map(([phase, millis]) => el('span', {'data-tone': phase, style: `flex: ${millis}`})))),
      ['success', 'pass'].includes(step.status) ? el('span', {class: 'quiet'}, Format.duration(step.millis)) : Parts.badge(step.status));

  /** Names the phase in which a node of the critical path spent most of its time, unless that is its own work. */
  function blame(key) {
    const [phase, millis] = d3.greatest(Object.entries(run.steps.find(step => step.key === key).phases), ([, time]) => time) ?? [];
    return ['tests', 'hooks', 'wait'].includes(phase) && !Project.node(key).check && ` (${phase} ${Format.duration(millis)})`;
  }

  return {title: 'Last run', content: [
    Parts.heading('Last run'),
    Parts.facts([
      ['Goal', el('code', {}, `warehouse:${run.goal}`)],
      ['Started', Format.instant(start)],
      ['Took', Format.duration(span)],
      ...hooks.map(hook => [hook.name, Format.duration(hook.millis)]),
      ['Critical path', `${Format.duration(d3.sum(ran.filter(step => critical.has(step.key)), step => step.millis))}, ${Format.count(critical.size, 'node')}`],
      ['Results', d3.groups([...run.steps, ...run.others.map(({last}) => last).filter(({status}) => status !== 'success')], step => step.status)
          .map(([status, steps]) => `${Format.number(steps.length)} ${status}`).join(', ')],
    ]),
    Trouble.sections(run.steps.map(step => Project.node(step.key))),
    el('h2', {}, 'Timeline'),
    el('p', {class: 'chain'}, run.criticalPath.map((key, index) => [index > 0 && ' → ', Parts.nodeLink(Project.node(key)), blame(key)])),
    el('div', {class: 'controls'},
        Parts.choice('Show', [
          ['nodes', builds.length > MOST_AT_FIRST ? 'the slowest builds and tests, and failures' : 'builds, slow tests and failures'],
          ['critical', 'the critical path'],
          ['all', 'everything'],
        ], show, value => { location.hash = `#/run?show=${value}`; }),
        el('span', {class: 'quiet'}, 'The critical path, in bold, is the longest chain of nodes that had to wait for each other.')),
    el('div', {class: 'legend'}, [...new Set(ran.flatMap(step => step.key ? Object.keys(step.phases) : 'hooks'))]
        .map(phase => el('span', {}, Parts.dot(phase), phase))),
    el('div', {class: 'steps'},
        el('div', {class: 'step scale quiet'}, el('span', {}),
            el('div', {}, [0, 0.5, 1].map(share => el('span', {}, Format.duration(share * span))))),
        d3.sort(steps.filter(filters.get(show)), step => step.status === 'skipped', startOf).map(row)),
  ]};
}
