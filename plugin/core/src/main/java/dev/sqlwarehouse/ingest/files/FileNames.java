package dev.sqlwarehouse.ingest.files;

import dev.sqlwarehouse.project.pipe.PathPattern;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Picks the paths that a pipe loads. Writers mark unfinished files by their names, which a wildcard must not match. */
final class FileNames implements Predicate<String> {
    private static final Pattern UNFINISHED =
            Pattern.compile("(?i)\\.(tmp|part|partial|filepart|crdownload|inprogress|_COPYING_)$");

    private final PathPattern pattern;
    private final Predicate<String> matches;
    private final List<String> written;

    FileNames(PathPattern pattern) {
        this.pattern = pattern;
        this.matches = pattern.matcher();
        this.written =
                List.of(pattern.text().substring(pattern.folder().length()).split("/", -1));
    }

    @Override
    public boolean test(String path) {
        return matches.test(path)
                && (!UNFINISHED.matcher(path).find()
                        || UNFINISHED.matcher(pattern.text()).find())
                && Stream.of(path.substring(pattern.folder().length()).split("/", -1))
                        .noneMatch(this::isHidden);
    }

    boolean isHidden(String name) {
        return name.isEmpty()
                || name.startsWith("~$")
                || ((name.startsWith(".") || name.startsWith("_"))
                        && written.stream().noneMatch(own -> own.startsWith(name.substring(0, 1))));
    }
}
