export const SIDES = ['old', 'new'] as const;
export type Side = (typeof SIDES)[number];
export type Both<Value> = Record<Side, Value>;

export const otherThan = (side: Side): Side => (side === 'old' ? 'new' : 'old');

export function both<Value>(make: (side: Side) => Value): Both<Value> {
  return { old: make('old'), new: make('new') };
}
