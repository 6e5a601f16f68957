// Finds the commits that a workflow's event is about, and fetches those that a shallow checkout lacks.
import { InputError } from '@asmgold/base';
import { findCommit, git, isShallow, parentsOf } from '@asmgold/host/git';

/** The parts of GitHub's webhook payloads that are read here. */
export interface Event {
  pull_request?: { number: number; base: { sha: string }; head: { sha: string } };
  merge_group?: { base_sha: string; head_sha: string };
  before?: string;
  after?: string;
}

function fetchCommits(ids: string[], shallowFlag: string): void {
  git(['fetch', '--no-tags', '--no-recurse-submodules', ...(isShallow() ? [shallowFlag] : []), '--', 'origin', ...ids]);
}

function between(base: string, tip: string): string {
  const missing = [base, tip].filter((id) => !findCommit(id));
  if (missing.length > 0) fetchCommits(missing, '--depth=1');
  return `${base}..${tip}`;
}

/** `sha` is GITHUB_SHA, which for a pull request is its trial merge into the base branch. */
export function eventRange(event: Event, sha: string): string {
  const [firstParent, secondParent] = findCommit(sha) ? parentsOf(sha) : [];
  if (event.pull_request) {
    const { base, head } = event.pull_request;
    if (secondParent === head.sha) return between(firstParent!, sha);
    // Another commit is checked out. Finding where the branch left its base takes the history.
    if (isShallow() || !findCommit(base.sha) || !findCommit(head.sha))
      fetchCommits([base.sha, head.sha], '--unshallow');
    return `${base.sha}...${head.sha}`;
  }
  if (event.merge_group) return between(event.merge_group.base_sha, event.merge_group.head_sha);
  // The first push of a branch has nothing before it.
  const before = event.before && /^0+$/.test(event.before) ? firstParent : event.before;
  if (before && event.after) return between(before, event.after);
  throw new InputError('this event names no commits to compare; set the "range" input, or "old" and "new"');
}
