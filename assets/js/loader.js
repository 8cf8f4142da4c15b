// Streamlit resends this file with every update, so all it does is find the rest.
export default async function load(component) {
  const { slugs, version } = component.data;
  const parts = location.pathname.replace(/\/$/, "").split("/");
  if (slugs.includes(parts.at(-1))) parts.pop();
  const root = `${location.origin}${parts.join("/")}/`;
  const { mount } = await import(`${root}discrim/${version}/js/main.js`);
  mount(component, root);
}
