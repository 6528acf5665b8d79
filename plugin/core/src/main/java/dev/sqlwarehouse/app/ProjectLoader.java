package dev.sqlwarehouse.app;

import dev.sqlwarehouse.compile.Compilation;
import dev.sqlwarehouse.compile.OwnLayout;
import dev.sqlwarehouse.compile.ProjectCompiler;
import dev.sqlwarehouse.compile.ProjectReader;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.project.ModelPackage;
import dev.sqlwarehouse.project.ProjectDirectory;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.template.freemarker.FreeMarker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Compiles the project in {@code directory}, with its packages unpacked into {@code packageFolder}. {@code reader} is present for another layout than the plugin's own. */
public record ProjectLoader(
        Path directory,
        Path packageFolder,
        Optional<ProjectReader> reader,
        CompileSettings settings,
        Compiler compiler,
        Log log) {
    /** Provides a way to compile, which need not read the project where it remembers enough. */
    public interface Compiler {
        Compiler AFRESH = (reader, settings, deferred) -> ProjectCompiler.compile(reader.get(), settings, deferred);

        Compilation compile(Supplier<ProjectReader> reader, CompileSettings settings, Map<String, Referent> deferred);
    }

    public Manifest manifest() {
        return compile().manifest();
    }

    public Compilation compile() {
        Compilation compilation = compile(Map.of());
        compilation.warnings().forEach(log::warn);
        return compilation;
    }

    public Compilation compile(Map<String, Referent> deferred) {
        return compiler.compile(() -> reader.orElseGet(this::ownLayout), settings, deferred);
    }

    private ProjectReader ownLayout() {
        if (!Files.isDirectory(directory)) {
            throw new WarehouseException(
                    "there is no folder " + directory,
                    "run Maven in the project's folder, put a SELECT in src/main/warehouse/models/, or set warehouse.directory");
        }
        // Maven gives a goal's thread the plugin's class path, with the dependencies that the user's pom adds.
        List<ModelPackage> packages =
                ModelPackage.unpackAll(Thread.currentThread().getContextClassLoader(), packageFolder);
        return new OwnLayout(new ProjectDirectory(directory, packages), new FreeMarker());
    }

    /** Returns a loader that puts these nodes and sources in other relations. */
    public ProjectLoader placing(Map<String, Relation> fixed) {
        return new ProjectLoader(directory, packageFolder, reader, settings.placing(fixed), compiler, log);
    }
}
