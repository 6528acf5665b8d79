package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.compile.render.Draft;
import dev.sqlwarehouse.dbt.project.DbtNode;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Provides nodes as the dicts that templates know from {@code model} and {@code graph}. */
public final class NodeValues {
    private NodeValues() {}

    /** Returns what is known of a node before it has a place. */
    public static PyDict of(DbtNode node, Mapping config) {
        Draft draft = node.draft();
        PyDict known = described(
                        draft.id(),
                        draft.name(),
                        draft.path().path(),
                        node.home(),
                        node.fqn(),
                        config,
                        draft.properties())
                .with("raw_code", draft.file().map(TextFile::text).orElse(""))
                .with("language", "sql");
        node.version()
                .ifPresent(own -> known.with("name", own.model())
                        .with("version", versionNumber(own.number()))
                        .with("latest_version", versionNumber(own.latest())));
        return known;
    }

    private static Py versionNumber(String number) {
        return !DbtNode.Version.isNumber(number)
                ? Py.of(number)
                : number.contains(".") ? PyNumber.of(Double.parseDouble(number)) : Py.of(Long.parseLong(number));
    }

    public static PyDict described(
            String id,
            String name,
            String path,
            DbtPackage home,
            List<String> fqn,
            Mapping config,
            NodeProperties properties) {
        String type = id.substring(0, id.indexOf('.'));
        String file =
                path.substring(path.startsWith(home.prefix()) ? home.prefix().length() : 0);
        Py tags = Py.texts(config.texts("tags").stream().distinct().toList());
        PyDict settings = new PyDict()
                .with("enabled", Py.of(true))
                .with("materialized", type.equals("model") ? "view" : type)
                .with("meta", new PyDict());
        Stream.of("schema", "alias", "database", "unique_key").forEach(key -> settings.with(key, Py.none()));
        config.entries().forEach((key, entry) -> settings.with(key, PyValues.of(entry.value())));
        var columns = new PyDict();
        properties
                .columns()
                .forEach(column -> columns.with(
                        column.name(),
                        new PyDict()
                                .with("name", column.name())
                                .with("description", column.description())
                                .with("data_type", column.dataType().map(Py::of).orElse(Py.none()))
                                .with("quote", Py.of(column.quoted()))
                                .with("meta", PyValues.of(column.meta()))
                                .with("tags", Py.texts(column.tags()))
                                .with(
                                        "config",
                                        new PyDict()
                                                .with("meta", PyValues.of(column.meta()))
                                                .with("tags", Py.texts(column.tags())))));
        return new PyDict()
                .with("unique_id", id)
                .with("name", name)
                .with("resource_type", type)
                .with("package_name", home.name())
                .with("original_file_path", file)
                .with("path", file.substring(file.indexOf('/') + 1))
                .with("fqn", Py.texts(fqn))
                .with("config", settings.with("tags", tags))
                .with("tags", tags)
                .with("meta", settings.dot("meta"))
                .with("description", properties.description())
                .with("columns", columns)
                .with("alias", config.text("alias").orElse(name))
                .with("version", Py.none());
    }

    static PyDict of(Node node, ProjectContext project, Manifest manifest) {
        NodeInfo info = node.info();
        DbtPackage home = project.packages().owning(info.location().path());
        PyDict dict = project.names()
                .byId(node.id())
                .map(own -> of(own, own.config()))
                .orElseGet(() -> described(
                        node.id(),
                        info.name(),
                        info.location().path(),
                        home,
                        Stream.of(List.of(home.name()), info.folders(), List.of(info.name()))
                                .flatMap(List::stream)
                                .toList(),
                        info.config().written(),
                        info.properties()));
        dict.with(
                "depends_on",
                new PyDict()
                        .with(
                                "nodes",
                                Py.texts(
                                        node instanceof Source
                                                ? Set.of()
                                                : manifest.dag().parentsOf(node.id())))
                        .with("macros", Py.list(List.of())));
        if (node instanceof Buildable built) {
            placed(dict, built.relation(), project.dialect());
        } else if (node instanceof Source source) {
            placed(dict, source.relation(), project.dialect())
                    .with("source_name", source.sourceName())
                    .with("identifier", source.relation().name());
        } else if (node instanceof DataTest test) {
            dict.with("attached_node", test.owner().map(Py::of).orElse(Py.none()));
            test.generic()
                    .ifPresent(generic -> dict.with(
                                    "column_name", generic.column().map(Py::of).orElse(Py.none()))
                            .with(
                                    "test_metadata",
                                    new PyDict()
                                            .with("name", generic.name())
                                            .with("kwargs", PyValues.of(generic.arguments()))));
        }
        return dict;
    }

    static PyDict placed(PyDict node, Relation relation, Dialect dialect) {
        String database = relation.catalog().isEmpty() ? dialect.database() : relation.catalog();
        return node.with("database", database)
                .with("schema", relation.schema())
                .with("alias", relation.name())
                .with("relation_name", dialect.name(new Relation(database, relation.schema(), relation.name())));
    }
}
