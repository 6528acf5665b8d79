'use strict';

/** What went wrong, in the console's words. */
const Trouble = (() => {
  const MOST_AT_FIRST = 10;

  // On the console, sample rows follow a last colon. They are not kept.
  const message = result => result?.message && el('pre', {class: 'message'}, result.message.replace(/:$/, ''));

  /** Each result is a node's last one. */
  function sections(nodes) {
    const withStatus = (...statuses) => nodes.filter(node => statuses.includes(node.last?.status));
    const skipped = withStatus('skipped');
    const failed = withStatus('error', 'fail');
    const skippedFor = d3.group(skipped, node => node.last.detail);
    const heldBy = node => skippedFor.get(`${node.name} failed`) ?? [];
    const explained = new Set(failed.flatMap(heldBy));
    const entry = node => el('li', {},
        Parts.nodeLink(node), ' ', Parts.badge(node.last.status), node.last.outdated && Parts.badge('edited since'),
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
    const isBehind = other => Project.hasFailed(other) || other.last?.status === 'skipped';
    const behind = [node, ...relatives(node, 'parents')].find(isBehind);
    const cause = behind ? `${behind.name} ${Project.hasFailed(behind) ? 'failed' : 'was skipped'} when it last ran`
        : node.last?.outdated && `${node.name} has been edited since it was built`;
    return cause && `Stale: ${cause}.${node.builtAt ? ` Last built ${Format.instant(node.builtAt)}.` : ''}`;
  }

  return {message, sections, staleness};
})();
