declare module "#gridcast.wasm" {
  const address: string;
  export default address;
}
