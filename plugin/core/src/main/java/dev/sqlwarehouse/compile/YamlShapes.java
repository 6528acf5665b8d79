package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.ConstraintsReader;
import dev.sqlwarehouse.compile.config.FolderDefaults;
import dev.sqlwarehouse.compile.config.SourceReader;
import dev.sqlwarehouse.compile.config.StorageReader;
import dev.sqlwarehouse.compile.config.TableOptionsReader;
import dev.sqlwarehouse.compile.tests.TestDeclaration;
import dev.sqlwarehouse.compile.tests.UnitTests;
import dev.sqlwarehouse.project.ChartDefinition;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.project.Declarations;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.SourceTable;
import dev.sqlwarehouse.project.pipe.PipeDefinition;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Gathers the loader's declarations into the shape of a whole YAML file. */
public final class YamlShapes {
    private YamlShapes() {}

    public static Keys file() {
        return Declarations.KEYS;
    }

    /** Returns what each {@link Shape.Named} stands for. */
    public static Map<String, Shape> named() {
        Map<String, Shape> named = new TreeMap<>();
        named.put("source", SourceTable.SOURCE);
        named.put("change_tracking", SourceReader.TRACKING);
        named.put("freshness", SourceReader.FRESHNESS);
        named.put("index", TableOptionsReader.INDEX);
        named.put("column", ColumnDefinition.KEYS);
        named.put("constraint", ConstraintsReader.shape(true));
        named.put("column_constraint", ConstraintsReader.shape(false));
        named.put(
                "chart",
                new Shape.Either(Stream.of(ChartDefinition.Type.values())
                        .<Shape>map(ChartDefinition.Type::keys)
                        .toList()));
        named.put("hook", Shape.either(Shape.Plain.TEXT, StorageReader.HOOK));
        named.put("test", TestDeclaration.shape());
        named.put("unit_test", UnitTests.KEYS);
        named.put("pipe", PipeDefinition.KEYS);
        named.put("stream", IngestCompiler.STREAM);
        named.put("exposure", Exposures.KEYS);
        for (Section section : Section.values()) {
            var tree = new Shape.Named(section.noun() + "_defaults");
            named.put(tree.name(), FolderDefaults.shape(section, tree));
            named.put(section.noun() + "_config", ConfigLayers.shape(section));
            named.put(section.folder(), Shape.either(new Shape.ListOf(NodeProperties.keys(section), false), tree));
        }
        return named;
    }
}
