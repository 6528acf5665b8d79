'use strict';

/** What went wrong, in the console's words. */
const Trouble = (() => {
  const MOST_AT_FIRST = 10;

  // On the console, sample rows follow a last colon. They are not kept.
  const message = result => result?.message && el('pre', {class: 'message'}, result.message.replace(/:$/, ''));

  const staleBadge = node => Project.whyStale(node) && Parts.badge(Project.whyStale(node));

  /** Each result is a node's last one. A hook, or a node that has left the project, has no page. */
  function sections(nodes) {
    const withStatus = (...statuses) => nodes.filter(node => statuses.includes(node.last?.status));
    const skipped = withStatus('skipped');
    // A test stands beside the node that it held back.
    const failed = [...DATA.run?.otherFailures ?? [],
      ...d3.groups(withStatus('error', 'fail'), node => node.check?.owner ?? node.key).flatMap(([, together]) => together)];
    const skippedFor = d3.group(skipped, node => node.last.detail);
    const heldBy = node => skippedFor.get(`${node.name} failed`) ?? [];
    const explained = new Set(failed.flatMap(heldBy));
    const entry = node => el('li', {},
        node.key ? Parts.nodeLink(node) : node.name, ' ', Parts.badge(node.last.status),
        node.key ? staleBadge(node) : node.removed && Parts.badge('no longer in the project'),
        el('span', {class: 'quiet'}, node.last.detail), message(node.last),
        Parts.folded('Skipped because of it', heldBy(node), Parts.nodeLink));
    const section = (title, listed) => listed.length > 0
        && Parts.section(title, Parts.some(listed, MOST_AT_FIRST, shown => el('ul', {class: 'links trouble'}, shown.map(entry))));
    return [
      section('Failed', failed),
      section('Warnings', withStatus('warn', 'success').filter(({last}) => last.status === 'warn' || last.message)),
      section('Skipped', skipped.filter(node => !explained.has(node))),
    ];
  }

  /** Why a node's rows may be older than they seem; empty if they are not. */
  function staleness(node) {
    const line = [node, ...relatives(node, 'parents')];
    const behind = line.find(other => Project.hasFailed(other) || other.last?.status === 'skipped');
    const old = line.find(Project.whyStale);
    const cause = behind ? `${behind.name} ${Project.hasFailed(behind) ? 'failed' : 'was skipped'} when it last ran`
        : old && (old.last.outdated ? `${old.name} has been edited since it was built` : `${Project.whyStale(old)} ${old.name} was built`);
    return cause && `Stale: ${cause}.${node.builtAt ? ` Last built ${Format.instant(node.builtAt)}.` : ''}`;
  }

  return {message, sections, staleBadge, staleness};
})();
