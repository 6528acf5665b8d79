package dev.sqlwarehouse.app.dev;

import dev.sqlwarehouse.app.ProjectLoader;
import dev.sqlwarehouse.compile.Compilation;
import dev.sqlwarehouse.compile.ProjectCompiler;
import dev.sqlwarehouse.compile.ProjectReader;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Places;
import dev.sqlwarehouse.sql.Referent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Keeps the last good compilations, and compiles only the models that have been edited since, where that is enough. */
public final class Recompiler implements ProjectLoader.Compiler {
    /** A sandbox compiles the project with every node in it, and again with its base's in their place. */
    private static final int MOST_KEPT = 2;

    private record Kept(Compilation compilation, FileStamps files) {}

    private final Map<Places, Kept> kept = new LinkedHashMap<>();
    private FileStamps files = new FileStamps(Map.of(), List.of());

    void see(FileStamps now) {
        files = now;
    }

    @Override
    public Compilation compile(
            Supplier<ProjectReader> reader, CompileSettings settings, Map<String, Referent> deferred) {
        if (!deferred.isEmpty()) {
            return ProjectCompiler.compile(reader.get(), settings, deferred);
        }
        Optional<Kept> last = Optional.ofNullable(kept.remove(settings.places()));
        Optional<Compilation> edited = last.filter(
                        old -> old.files().files().keySet().equals(files.files().keySet()))
                .flatMap(old -> old.compilation().edited(files.changedSince(old.files()), files::read));
        Compilation compilation = edited.orElseGet(() -> ProjectCompiler.compile(reader.get(), settings, deferred));
        if (compilation.problems().isEmpty()) {
            kept.put(settings.places(), new Kept(compilation, files));
        } else {
            last.ifPresent(old -> kept.put(settings.places(), old));
        }
        kept.keySet().stream()
                .limit(Math.max(0, kept.size() - MOST_KEPT))
                .toList()
                .forEach(kept::remove);
        return compilation;
    }
}
