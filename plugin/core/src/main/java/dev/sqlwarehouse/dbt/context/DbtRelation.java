package dev.sqlwarehouse.dbt.context;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.render.Ephemerals;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Represents a relation as dbt's templates know it. A part or a {@code kind} that is not known is empty.
 *
 * @param referent the node that it stands for, as long as it prints as that node's name
 * @param reader the rendering that was given it
 */
record DbtRelation(Dialect dialect, List<Part> parts, String kind, Optional<Referent> referent, Reader reader)
        implements PyObject {
    private static final List<String> PARTS = List.of("database", "schema", "identifier");
    private static final Set<String> METHODS = Set.of(
            "render",
            "get",
            "include",
            "quote",
            "incorporate",
            "replace_path",
            "without_identifier",
            "information_schema",
            "information_schema_only",
            "matches",
            "quoted",
            "relation_max_name_length");

    /** Says what a relation tells a rendering, and asks of it. */
    interface Reader {
        /** Hears when a template uses less than the whole name. */
        void takesApart();

        /** Returns whether it gets only a batch's rows of the relation, unless it calls {@code render}. */
        default boolean readsByPeriod() {
            return false;
        }
    }

    /** Represents the database, the schema or the table's own name. */
    record Part(String name, boolean included, boolean quoted) {}

    static DbtRelation of(Referent referent, String kind, Dialect dialect, Reader reader) {
        Relation relation = referent.relation();
        String database =
                relation.catalog().isEmpty() && !relation.schema().isEmpty() ? dialect.database() : relation.catalog();
        return new DbtRelation(
                dialect,
                Stream.of(database, relation.schema(), relation.name())
                        .map(name -> new Part(name, true, true))
                        .toList(),
                kind,
                Optional.of(referent),
                reader);
    }

    /** Makes a relation from the arguments {@code database}, {@code schema}, {@code identifier} and {@code type}. */
    static DbtRelation create(ProjectContext project, Args args) {
        return new DbtRelation(
                project.dialect(),
                IntStream.range(0, PARTS.size())
                        .mapToObj(place -> new Part(
                                args.text(place, PARTS.get(place), ""),
                                true,
                                project.packages().quotes(PARTS.get(place))))
                        .toList(),
                args.text(3, "type", ""),
                Optional.empty(),
                () -> {});
    }

    /** Returns what templates call as {@code api.Relation}. */
    static Py factory(ProjectContext project) {
        return PyObject.of("Relation", name -> switch (name) {
            case "create" -> Py.function(name, args -> create(project, args));
            case "add_ephemeral_prefix" ->
                Py.function(
                        name, args -> Py.of(Ephemerals.cte(args.text(0, "name")).name()));
            case "Table", "View", "CTE", "External", "Function" -> Py.of(name.toLowerCase(Locale.ROOT));
            case "MaterializedView" -> Py.of("materialized_view");
            default -> null;
        });
    }

    static DbtRelation from(Py value) {
        if (value instanceof DbtRelation relation) {
            return relation;
        }
        throw value.misuse("used as a relation");
    }

    /** Returns its name as the engine keeps it. The catalog is empty where it is the connection's own. */
    Relation stored() {
        List<String> names = parts.stream()
                .map(part -> part.quoted()
                        ? part.name()
                        : part.name().matches("\".*\"")
                                ? part.name().substring(1, part.name().length() - 1)
                                : part.name().toLowerCase(Locale.ROOT))
                .toList();
        return new Relation(
                names.get(0).equalsIgnoreCase(dialect.database()) ? "" : names.get(0), names.get(1), names.get(2));
    }

    DbtRelation ofKind(String other) {
        return new DbtRelation(dialect, parts, other, referent, reader);
    }

    @Override
    public String type() {
        return "Relation";
    }

    @Override
    public boolean isMapping() {
        return true;
    }

    @Override
    public String str() {
        return referent.map(Referent::name)
                .orElseGet(() -> parts.stream()
                        .filter(part -> part.included() && !part.name().isEmpty())
                        .map(part -> part.quoted() ? dialect.quote(part.name()) : part.name())
                        .collect(joining(".")));
    }

    @Override
    public String repr() {
        return "<Relation " + str() + ">";
    }

    @Override
    public Optional<Py> attribute(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "database", "schema", "identifier" -> part(PARTS.indexOf(name));
                    case "name", "table" -> part(2);
                    case "path" -> byPart(this::part);
                    case "quote_policy" ->
                        byPart(place -> Py.of(parts.get(place).quoted()));
                    case "include_policy" ->
                        byPart(place -> Py.of(parts.get(place).included()));
                    case "type" -> kind.isEmpty() ? Py.none() : Py.of(kind);
                    case "is_table", "is_view", "is_cte", "is_materialized_view", "is_function", "is_pointer" ->
                        Py.of(name.equals("is_" + kind));
                    case "Table", "View" -> Py.of(name.toLowerCase(Locale.ROOT));
                    case "MaterializedView" -> Py.of("materialized_view");
                    case "can_be_renamed" -> Py.of(kind.equals("table") || kind.equals("view"));
                    default -> METHODS.contains(name) ? Py.function(name, this::method) : null;
                });
    }

    private Py part(int place) {
        reader.takesApart();
        return parts.get(place).name().isEmpty()
                ? Py.none()
                : Py.of(parts.get(place).name());
    }

    private static Py byPart(IntFunction<Py> value) {
        var dict = new PyDict();
        IntStream.range(0, PARTS.size()).forEach(place -> dict.with(PARTS.get(place), value.apply(place)));
        return dict;
    }

    private Py method(Args args) {
        return switch (args.function()) {
            case "render" -> Py.of(referent.isPresent() && reader.readsByPeriod() ? str() + Sql.UNFILTERED : str());
            case "relation_max_name_length" -> Py.of(dialect.longestName());
            case "quoted" -> Py.of(dialect.quote(args.text(0, "identifier")));
            case "get" ->
                args.text(0, "key").equals("metadata")
                        ? new PyDict().with("type", "Relation")
                        : attribute(args.text(0, "key"))
                                .or(() -> args.get(1, "default"))
                                .orElse(Py.none());
            case "include" ->
                changed(
                        args,
                        (part, given) -> new Part(
                                part.name(), given.isGiven() ? given.isTrue() : part.included(), part.quoted()));
            case "quote" ->
                changed(
                        args,
                        (part, given) -> new Part(
                                part.name(), part.included(), given.isGiven() ? given.isTrue() : part.quoted()));
            case "replace_path" ->
                changed(
                        args,
                        (part, given) -> new Part(given.isGiven() ? given.str() : "", part.included(), part.quoted()));
            case "without_identifier" -> method(new Args("replace_path", List.of(), Map.of("identifier", Py.none())));
            case "incorporate" -> incorporate(args);
            case "matches" ->
                Py.of(IntStream.range(0, PARTS.size())
                        .allMatch(place -> args.given(place, PARTS.get(place))
                                .map(given -> given.str()
                                        .equalsIgnoreCase(parts.get(place).name()))
                                .orElse(true)));
            default ->
                new DbtRelation(
                        dialect,
                        List.of(
                                parts.get(0),
                                new Part("information_schema", true, false),
                                new Part(args.text(0, "view_name", ""), true, false)),
                        "view",
                        Optional.empty(),
                        reader);
        };
    }

    private Py incorporate(Args args) {
        Py result = ofKind(args.text(Integer.MAX_VALUE, "type", kind));
        for (Map.Entry<String, Py> given : args.named().entrySet()) {
            String method = Map.of("path", "replace_path", "quote_policy", "quote", "include_policy", "include")
                    .get(given.getKey());
            if (method != null) {
                Map<String, Py> byName = new HashMap<>();
                given.getValue()
                        .iterate()
                        .forEach(key -> byName.put(key.str(), given.getValue().at(key)));
                result = from(result).method(new Args(method, List.of(), byName));
            }
        }
        return result;
    }

    private DbtRelation changed(Args args, BiFunction<Part, Py, Part> change) {
        List<Part> others = IntStream.range(0, PARTS.size())
                .mapToObj(place -> args.get(place, PARTS.get(place))
                        .map(given -> change.apply(parts.get(place), given))
                        .orElse(parts.get(place)))
                .toList();
        if (others.equals(parts)) {
            return this;
        }
        reader.takesApart();
        return new DbtRelation(dialect, others, kind, Optional.empty(), reader);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DbtRelation relation && str().equals(relation.str());
    }

    @Override
    public int hashCode() {
        return str().hashCode();
    }
}
