import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { Node, SyntaxKind } from 'ts-morph';

/** Bottom to top. A package may import those of earlier rows. */
const LAYERS = [
  ['base'],
  ['isa'],
  ['ptx', 'filters', 'terms'],
  ['ir'],
  ['prove', 'execute'],
  ['witness', 'census'],
  ['languages'],
  ['align'],
  ['diff'],
  ['report'],
  ['host'],
  ['approve'],
  ['cli'],
];
const MAY_USE_NODE = ['cli', 'approve', 'host'];
const NODE_GLOBALS = ['process', 'Buffer', 'require', '__dirname', '__filename'];

const packageOf = (path) => /^\/packages\/([^/]+)/.exec(path)?.[1];
const layerOf = (name) => LAYERS.findIndex((row) => row.includes(name));
const mayImport = (from, to) => layerOf(to) !== -1 && layerOf(to) < layerOf(from);

function usesNodeGlobal(file) {
  return file.getDescendantsOfKind(SyntaxKind.Identifier).find((name) => {
    if (!NODE_GLOBALS.includes(name.getText())) return false;
    const parent = name.getParent();
    if (Node.isPropertyAccessExpression(parent) && parent.getNameNode() === name)
      return parent.getExpression().getText() === 'globalThis';
    // Node's types are not loaded, so a name that resolves is the file's own.
    return !name.getSymbol();
  });
}

function findCycles(graph) {
  const cycles = [];
  const finished = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file]);
    else if (!finished.has(file)) {
      for (const next of graph.get(file) ?? []) visit(next, [...trail, file]);
      finished.add(file);
    }
  }
  for (const file of graph.keys()) visit(file, []);
  return cycles;
}

/** Every breach of the import rules in a project rooted at `/`. Type imports and dynamic imports count. */
export function importFaults(project) {
  const manifest = (name) => JSON.parse(project.getFileSystem().readFileSync(`/packages/${name}/package.json`));
  const faults = [];
  const graph = new Map();
  for (const file of project.getSourceFiles()) {
    const path = file.getFilePath();
    const owner = packageOf(path);
    const fault = (text) => faults.push(`${path} ${text}`);
    const targets = new Set();
    graph.set(path, targets);

    for (const specifier of file.getImportStringLiterals().map((literal) => literal.getLiteralText())) {
      if (isBuiltin(specifier)) {
        if (!MAY_USE_NODE.includes(owner)) fault(`imports Node's ${specifier}`);
      } else if (specifier.startsWith('.')) {
        const target = posix.join(posix.dirname(path), specifier.replace(/\.js$/, '.ts'));
        if (packageOf(target) !== owner) fault(`reaches into another package: ${specifier}`);
        targets.add(target);
      } else if (specifier.startsWith('@asmgold/')) {
        const [, name, ...entry] = specifier.split('/');
        if (!mayImport(owner, name)) fault(`imports against the order: ${specifier}`);
        // turbo's cache keys follow the declared dependencies alone.
        else if (!manifest(owner).dependencies?.[`@asmgold/${name}`]) fault(`imports the undeclared ${specifier}`);
        targets.add(posix.join('/packages', name, manifest(name).exports[['.', ...entry].join('/')]));
      }
    }
    const global = !MAY_USE_NODE.includes(owner) && usesNodeGlobal(file);
    if (global) fault(`uses Node's ${global.getText()}`);
  }
  return [...faults, ...findCycles(graph).map((cycle) => `cycle: ${cycle.join(' > ')}`)];
}
