package dev.sqlwarehouse.template.freemarker;

import dev.sqlwarehouse.project.ProjectSource;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.template.Globals;
import freemarker.template.Template;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, from the text alone, all that a template's output may depend on. A loop over an empty list hides that from a rendering. */
final class TemplateSources {
    private static final Pattern COMMENT = Pattern.compile("(?s)<#--.*?-->");
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");
    private static final Pattern INCLUDE = Pattern.compile("<#(?:include|import)\\s+['\"]([^'\"]+)['\"]");
    private static final Pattern VARIABLE =
            Pattern.compile("\\b(env_)?var\\s*\\((?:\\s*['\"]([^'\"$]*)['\"]\\s*[,)])?");

    private final ProjectSource source;
    private @Nullable List<String> files;
    private final Globals globals;
    private final Map<String, String> definitions = new HashMap<>();
    private final StringBuilder topLevel = new StringBuilder();

    TemplateSources(ProjectSource source, Globals globals) {
        this.source = source;
        this.globals = globals;
    }

    static String withoutComments(String text) {
        return COMMENT.matcher(text).replaceAll("");
    }

    @SuppressWarnings("deprecation") // the only way to list a template's macros without running it
    void addMacroFile(Template template, String text) {
        List<String> lines = text.lines().toList();
        var rest = new ArrayList<>(lines);
        for (Object each : template.getMacros().values()) {
            var macro = (freemarker.core.Macro) each;
            definitions.merge(
                    macro.getName(),
                    String.join("\n", lines.subList(macro.getBeginLine() - 1, macro.getEndLine())),
                    String::concat);
            Collections.fill(rest.subList(macro.getBeginLine() - 1, macro.getEndLine()), "");
        }
        topLevel.append(withoutComments(String.join("", rest)).strip());
    }

    String reachedFrom(String text) {
        Set<String> reached = new LinkedHashSet<>();
        Set<String> values = new TreeSet<>();
        for (Deque<String> open = new ArrayDeque<>(List.of(text, topLevel.toString())); !open.isEmpty(); ) {
            String part = withoutComments(open.remove());
            if (reached.add(part)) {
                WORD.matcher(part)
                        .results()
                        .flatMap(word -> Stream.ofNullable(definitions.get(word.group())))
                        .forEach(open::add);
                INCLUDE.matcher(part)
                        .results()
                        .forEach(include -> included(include.group(1)).ifPresent(open::add));
                VARIABLE.matcher(part)
                        .results()
                        .forEach(call -> values.add(valueOf(call.group(1) != null, call.group(2))));
            }
        }
        return String.join("\n", reached) + String.join("\n", values);
    }

    private String valueOf(boolean environment, @Nullable String name) {
        if (name == null) {
            return environment ? "" : globals.vars().canonical();
        }
        return name + "="
                + (environment
                        ? globals.environment().get(name)
                        : globals.vars().get(name).map(Value::canonical).orElse(null));
    }

    // A path may start at the project's folder, or at that of any file.
    private synchronized Optional<String> included(String path) {
        files = files == null ? source.list().files() : files;
        String end = "/" + path.replaceFirst("^(\\.{0,2}/)+", "");
        return files.stream()
                .filter(file -> ("/" + file).endsWith(end))
                .map(file -> source.read(file).text())
                .reduce(String::concat);
    }
}
