export function lazy<T>(compute: () => T): () => T {
  let box: [T] | undefined;
  return () => {
    box ??= [compute()];
    return box[0];
  };
}
