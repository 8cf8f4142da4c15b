// Streamlit resends this file with every update, so all it does is find the rest.
export default async function load(component) {
  // Streamlit's own files are found from the folder of the address that was first loaded, and so are ours.
  const root = new URL(".", performance.getEntriesByType("navigation")[0].name).href;
  const { mount } = await import(`${root}component/discrim-${component.data.version}/js/main.js`);
  mount(component, root);
}
