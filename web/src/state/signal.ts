/** Tells its listeners, in the order that they came, that something has happened. */
export class Signal<Value = void> {
  private readonly listeners: ((value: Value) => void)[] = [];

  listen(listener: (value: Value) => void) {
    this.listeners.push(listener);
  }

  emit(value: Value) {
    for (const listener of this.listeners) listener(value);
  }
}
