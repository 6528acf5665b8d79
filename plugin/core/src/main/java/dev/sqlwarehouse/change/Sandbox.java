package dev.sqlwarehouse.change;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.analysis.TablesRead;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Owners;
import dev.sqlwarehouse.state.position.SandboxBuild;
import dev.sqlwarehouse.state.position.SandboxMark;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Represents a schema that holds only what differs from its base, and what that reaches. All else is read from the base. */
public final class Sandbox {

    private final String schema;
    private final Baseline base;
    private final ChangeSet changes;
    private final Map<String, Relation> fixed = new HashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final Set<String> schemas = new TreeSet<>();
    private final Map<String, String> signatures = new HashMap<>();

    /** {@code own} is the project with every node placed in the sandbox. Nothing is written. */
    public Sandbox(Session session, Manifest own, String schema, String baseSchema) {
        if (schema.equalsIgnoreCase(baseSchema)) {
            throw new WarehouseException(
                    schema + " cannot be a sandbox of itself",
                    "give the sandbox a schema of its own, as in -Dwarehouse.schema=pr_42");
        }
        this.schema = schema;
        this.base = Baseline.read(session, own, baseSchema);
        refuseUnfitBase(own);
        this.changes = new ChangeSet(own, base, session);
        refuseDirectReaders(own);
        for (Node node : own.nodes().values()) {
            if (changes.has(node.id()) || (node instanceof Check test && changes.concerns(test))) {
                taken.add(node.id());
            } else if (node instanceof Buildable built && !(node instanceof Pipe) && node.runs()) {
                base.built(built).ifPresent(owner -> fixed.put(node.id(), owner.relation()));
            }
        }
        own.all(Source.class)
                .forEach(source -> changes.fillerOf(source.id())
                        .ifPresent(filler -> fixed.put(
                                source.id(), fixed.getOrDefault(filler, ((Buildable) own.node(filler)).relation()))));
        changes.all().forEach(change -> signatures.put(change.node().id(), signature(own, change)));
        schemas.addAll(List.of(schema, CompileSettings.stateSchemaOf(schema)));
        own.written(taken).forEach(relation -> schemas.add(relation.schema()));
        refuseOthersSchemas(session, own);
    }

    private void refuseUnfitBase(Manifest own) {
        base.refuseUnlessBuilt(own.project());
        if (base.warehouse().positions().sandbox().get().isPresent()) {
            throw new WarehouseException(
                    base.schema() + " is itself a sandbox", "name the schema that production builds in");
        }
    }

    /** A query that spells out the base's table would go on reading it, so the sandbox would hide what the change does there. */
    private void refuseDirectReaders(Manifest own) {
        Map<Relation, Buildable> changed = new HashMap<>();
        changes.all()
                .forEach(change -> base.built(change.node())
                        .ifPresent(owner -> changed.put(owner.relation().lowerCase(), change.node())));
        Set<String> names = changed.keySet().stream().map(Relation::name).collect(toSet());
        var problems = new Problems();
        for (Buildable reader : own.all(Buildable.class)) {
            for (Query query : reader.queries()) {
                for (TablesRead.Table table : TablesRead.among(query.body().withoutHoles(), names, Set.of())) {
                    Buildable input = changed.get(new Relation(table.schema(), table.name()));
                    if (input != null && !input.id().equals(reader.id())) {
                        problems.add(
                                query.template().locate(Pattern.compile(Pattern.quote(table.written()))),
                                table.written() + " is named directly, so the sandbox cannot show what the change to "
                                        + input.name() + " does to " + reader.name(),
                                "read it through ref('" + input.name() + "')");
                    }
                }
            }
        }
        problems.throwIfAny();
    }

    /** A sandbox drops what it finds, so it takes only schemas that are empty or its own. */
    private void refuseOthersSchemas(Session session, Manifest own) {
        Set<String> around = new HashSet<>(schemas);
        schemas.forEach(name -> around.add(CompileSettings.stateSchemaOf(name)));
        WarehouseState present = WarehouseState.read(
                session, own.project(), session.catalog().list(around), CompileSettings.stateSchemaOf(schema));
        Optional<SandboxMark> mark = present.positions().sandbox().get();
        mark.filter(other -> !other.base().equalsIgnoreCase(base.schema())).ifPresent(other -> {
            throw other.refusalAsBase(schema);
        });
        Set<String> used = Stream.of(
                        present.listing().relations().keySet().stream()
                                .filter(relation -> !relation.name().equals("run_lease")),
                        base.warehouse().owners().all().stream().map(Owners.Owner::relation),
                        Stream.of(new Relation(base.schema(), "")))
                .flatMap(Function.identity())
                .map(relation -> relation.lowerCase().schema())
                .collect(toSet());
        for (String name : schemas) {
            String folded = name.toLowerCase(Locale.ROOT);
            boolean anothers = used.contains(folded)
                    || (!name.equals(schema) && used.contains(CompileSettings.stateSchemaOf(folded)));
            if (anothers
                    && mark.filter(known -> known.schemas().contains(name)).isEmpty()
                    && !isBeingClaimed(present, name)) {
                throw new WarehouseException(
                        "the sandbox " + schema + " would write to the schema " + name
                                + ", which is in use and is not its own",
                        "give the sandbox a new name, as in -Dwarehouse.schema=pr_42");
            }
        }
        mark.ifPresent(known -> schemas.addAll(known.schemas()));
    }

    /** A run may have died after it made the table for its mark, and before it wrote that. */
    private boolean isBeingClaimed(WarehouseState present, String name) {
        return name.equals(present.state().name())
                && present.owners().all().isEmpty()
                && present.history().lastRun().entries().isEmpty();
    }

    /** Differs whenever the node would be built from other SQL, or from other inputs. */
    private String signature(Manifest own, Change change) {
        Stream<String> inputs = change.now().inputs().keySet().stream()
                .map(input -> changes.fillerOf(input).orElse(input))
                .map(input -> signatures.getOrDefault(
                        input, "base " + own.node(input).info().definition().shortFingerprint()));
        return Fingerprint.of(Stream.concat(
                        Stream.of(
                                change.node().info().definition().shortFingerprint(),
                                StoredText.list(change.node().describedColumns().stream()
                                        .flatMap(column ->
                                                column
                                                        .renamedFrom()
                                                        .map(former -> former + " " + column.name())
                                                        .stream())
                                        .toList())),
                        inputs)
                .toArray(String[]::new));
    }

    public String schema() {
        return schema;
    }

    ChangeSet changes() {
        return changes;
    }

    public Baseline base() {
        return base;
    }

    /** Returns where the nodes lie that it does not build, and the sources that nodes fill. */
    public Map<String, Relation> fixedPlaces() {
        return fixed;
    }

    /** Returns all that it may write to. */
    public Set<String> schemas() {
        return schemas;
    }

    /** Returns whether a goal works on the node here. A source is only ever read. */
    public boolean takes(Node node) {
        return taken.contains(node.id()) || node instanceof Source;
    }

    /** Returns whether the node's relation here was built from what the project now says. */
    public boolean holds(Buildable node, WarehouseState warehouse) {
        SandboxBuild build = warehouse.positions().sandboxBuild(node.id()).get();
        return !warehouse.isMissing(node)
                && build.signature().equals(signatures.get(node.id()))
                && warehouse.history().lastSuccessfulRun(node.id()) > build.sinceRun();
    }

    /** Refuses to read a node that differs, where the sandbox lacks it or has it from an earlier push. */
    public void refuseUnbuilt(Collection<Node> nodes, WarehouseState warehouse) {
        Set<String> ids = nodes.stream()
                .map(node -> changes.fillerOf(node.id()).orElse(node.id()))
                .collect(toSet());
        for (Change change : changes.all()) {
            Buildable node = change.node();
            if (ids.contains(node.id()) && !holds(node, warehouse)) {
                throw new WarehouseException(
                        node.name() + " differs from " + base.schema() + ", and " + schema
                                + " does not have it as it is now",
                        "run mvn warehouse:build -Dwarehouse.schema=" + schema + " -Dbase=" + base.schema());
            }
        }
    }

    /** Returns what the sandbox has built, and may no longer read. */
    public List<Relation> outdated(Manifest manifest, WarehouseState warehouse) {
        Set<Relation> held = manifest.stored(taken).stream()
                .filter(node -> holds(node, warehouse))
                .map(node -> warehouse.dialect().identity(node.relation()))
                .collect(toSet());
        return warehouse.owners().all().stream()
                .filter(owner -> owner.project().equals(manifest.project()))
                .map(Owners.Owner::relation)
                .filter(relation -> warehouse.kindOf(relation).isPresent()
                        && !held.contains(warehouse.dialect().identity(relation)))
                .toList();
    }

    /** Says what a node that has no relation here is about to be built from. */
    Step expect(Buildable node, WarehouseState warehouse) {
        return warehouse
                .positions()
                .sandboxBuild(node.id())
                .save(new SandboxBuild(
                        signatures.getOrDefault(node.id(), ""),
                        warehouse.history().lastRun().number()));
    }
}
