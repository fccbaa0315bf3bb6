/** One thing for each owner, such as a tab: made on first use, and freed with its owner. */
export function perOwner<Owner extends object, Thing>(
  make: (owner: Owner) => Thing,
): (owner: Owner) => Thing {
  const things = new WeakMap<Owner, Thing>();
  return (owner) => {
    const thing = things.get(owner) ?? make(owner);
    things.set(owner, thing);
    return thing;
  };
}
