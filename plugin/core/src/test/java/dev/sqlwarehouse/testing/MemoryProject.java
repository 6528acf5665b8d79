package dev.sqlwarehouse.testing;

import dev.sqlwarehouse.compile.Compilation;
import dev.sqlwarehouse.compile.OwnLayout;
import dev.sqlwarehouse.compile.ProjectCompiler;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Conventions;
import dev.sqlwarehouse.compile.render.Places;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.engine.Cancellation;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.Engine;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.ProjectSource;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.template.freemarker.FreeMarker;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A project that is compiled from texts, with no folder and no database. */
public final class MemoryProject implements ProjectSource {
    private static final String URL = "jdbc:postgresql:unused";
    public static final Dialect DIALECT = Engine.of(URL)
            .dialect(new ConnectionSettings(
                    URL,
                    "",
                    "",
                    Optional.empty(),
                    Optional.empty(),
                    Path.of(""),
                    Duration.ZERO,
                    Duration.ZERO,
                    TimeZones.UTC,
                    true,
                    new Cancellation(),
                    (level, message) -> {}));

    private final Map<String, String> files = new TreeMap<>();

    public MemoryProject with(String path, String text) {
        files.put(path, text);
        return this;
    }

    public void without(String path) {
        files.remove(path);
    }

    public Compilation compile() {

        return ProjectCompiler.compile(
                new OwnLayout(this, new FreeMarker()),
                new CompileSettings(
                        "shop",
                        DIALECT,
                        "default",
                        "analytics",
                        new Places(Places.Naming.PREFIXED),
                        Mapping.empty(Location.NONE),
                        Map.of(),
                        Instant.EPOCH,
                        TimeZones.UTC,
                        CompileSettings.ZoneOrigin.DEFAULT,
                        Conventions.OWN),
                Map.of());
    }

    @Override
    public Listing list() {
        return new Listing(List.copyOf(files.keySet()), Set.of("models", "tests"));
    }

    @Override
    public TextFile read(String path) {
        return new TextFile(path, files.get(path));
    }

    @Override
    public Path locate(String path) {
        return Path.of(path);
    }

    @Override
    public Optional<String> include(String path) {
        return Optional.ofNullable(files.get(path));
    }
}
