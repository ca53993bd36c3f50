declare module "#gridcast.wasm" {
  const address: string;
  export default address;
}

declare module "*.toml" {
  const text: string;
  export default text;
}
