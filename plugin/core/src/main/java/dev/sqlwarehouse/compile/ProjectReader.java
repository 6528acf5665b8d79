package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Conventions;
import dev.sqlwarehouse.compile.render.Draft;
import dev.sqlwarehouse.compile.tests.UnitTests;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.Declarations;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.Templates;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads a project that is laid out in one way, the plugin's own or dbt's, into what compiling starts from. */
public interface ProjectReader {
    /**
     * Holds a project before its templates are rendered.
     *
     * @param hooks the documents that hold the project's own hooks, in the order in which those run
     * @param seeds where each seed's file lies, by its path
     * @param testDefaults the config that the generic tests of a YAML file start from
     */
    record Contents(
            List<Draft> drafts,
            Declarations declarations,
            List<Mapping> hooks,
            Map<String, Path> seeds,
            Function<NodePath, Mapping> testDefaults,
            Templates templates,
            UnitTests.Overrider overrider,
            Conventions conventions) {}

    Contents read(CompileSettings settings, Problems problems);
}
