'use strict';

/** What went wrong, in the console's words. */
const Trouble = (() => {
  const MOST_AT_FIRST = 10;

  // On the console, sample rows follow a last colon. They are not kept.
  const message = result => result?.message && el('pre', {class: 'message'}, result.message.replace(/:$/, ''));

  const staleBadge = node => node.stale && Parts.badge(node.stale, 'stale');

  /** The hooks of the project that failed in the last run, and the nodes that did and have since left it. They have no page. */
  const otherFailures = DATA.run?.others.filter(({last}) => last.status !== 'success') ?? [];

  const blockersOf = node => [...node.heldBy ?? [], ...otherFailures.filter(({name}) => node.last.detail === `${name} failed`)];

  /** What a node did. A skip names the failures that still stand, and not the one that its run met first. */
  function detail(node) {
    if (node.last?.status !== 'skipped' || !node.last.detail.endsWith(' failed')) return node.last?.detail;
    const names = blockersOf(node).map(({name}) => name);
    return names.length > 0 ? `${names.join(', ')} failed` : 'skipped for a failure that has since been mended';
  }

  /** A node's time by its phases, where it had several. */
  const phases = ({phases: times}) => Object.keys(times).length > 1
      && d3.sort(Object.entries(times), ([, millis]) => -millis).map(([phase, millis]) => `${phase} ${Format.duration(millis)}`).join(', ');

  /** Each result is a node's last one. */
  function sections(nodes) {
    const withStatus = (...statuses) => nodes.filter(node => statuses.includes(node.last?.status));
    const skipped = withStatus('skipped');
    // A test stands beside the node that it held back.
    const failed = [...otherFailures,
      ...d3.groups(withStatus('error', 'fail'), node => node.check?.owner ?? node.key).flatMap(([, together]) => together)];
    const heldBy = failure => skipped.filter(node => blockersOf(node).includes(failure));
    const entry = node => el('li', {},
        node.key ? Parts.nodeLink(node) : node.name, ' ', Parts.badge(node.last.status),
        node.key ? staleBadge(node) : node.removed && Parts.badge('no longer in the project'),
        el('span', {class: 'quiet'}, detail(node)), message(node.last),
        Parts.folded('Skipped because of it', heldBy(node), Parts.nodeLink));
    const section = (title, listed) => listed.length > 0
        && Parts.section(title, Parts.some(listed, MOST_AT_FIRST, shown => el('ul', {class: 'links trouble'}, shown.map(entry))));
    return [
      section('Failed', failed),
      section('Warnings', withStatus('warn', 'success').filter(({last}) => last.status === 'warn' || last.message)),
      section('Skipped', skipped.filter(node => !blockersOf(node).some(blocker => failed.includes(blocker)))),
    ];
  }

  return {detail, message, phases, sections, staleBadge};
})();
