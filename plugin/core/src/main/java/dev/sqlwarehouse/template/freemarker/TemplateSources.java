package dev.sqlwarehouse.template.freemarker;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.project.ProjectSource;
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
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, from the text alone, all that a template's output may depend on. A loop over an empty list hides that from a rendering. */
final class TemplateSources {
    private static final Pattern COMMENT = Pattern.compile("(?s)<#--.*?-->");
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");
    private static final Pattern INCLUDE = Pattern.compile("<#(?:include|import)\\s+['\"]([^'\"]+)['\"]");
    private static final Pattern BEFORE_ASSIGNMENT = Pattern.compile("(?=<#(assign|global|import)\\b)");
    private static final Pattern ASSIGNED =
            Pattern.compile("(?:<#assign|<#global|\\bas)\\s+([\\p{L}\\d_]+)|([\\p{L}\\d_]+)\\s*=(?!=)");

    private static final Pattern COMPUTED_NAME = Pattern.compile(
            "(?<![\\w\\])])\\.(vars|main|globals|namespace|data_?[mM]odel|get_optional_template)\\b|\\?(eval|interpret)\\b|<#(include|import)\\s+(?!['\"][^'\"$]+['\"]\\s*(as\\b|/?>))");
    private static final Pattern IMPORTED = Pattern.compile("<#import\\s[^>]*\\bas\\s+(\\w+)");

    private final ProjectSource source;
    private @Nullable List<String> files;
    private final Globals globals;
    private final Map<String, String> definitions = new HashMap<>();
    private final StringBuilder alwaysRun = new StringBuilder();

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
        String topLevel = withoutComments(String.join("", rest)).strip();
        // Under a condition or in a loop, an assignment cannot be told from those around it.
        boolean straight = !topLevel.matches("(?s).*<#(if|list|switch)\\b.*");
        for (String part : straight ? BEFORE_ASSIGNMENT.split(topLevel, -1) : new String[] {topLevel}) {
            if (part.contains("<#include") || part.contains("<#setting")) {
                alwaysRun.append(part);
            }
            ASSIGNED.matcher(part)
                    .results()
                    .forEach(name -> definitions.merge(
                            requireNonNullElse(name.group(1), name.group(2)), part.strip(), String::concat));
        }
    }

    String reachedFrom(String text) {
        Set<String> reached = new LinkedHashSet<>();

        for (Deque<String> open = new ArrayDeque<>(List.of(text, alwaysRun.toString())); !open.isEmpty(); ) {
            String part = withoutComments(open.remove());
            if (reached.add(part)) {
                WORD.matcher(part)
                        .results()
                        .flatMap(word -> Stream.ofNullable(definitions.get(word.group())))
                        .forEach(open::add);
                INCLUDE.matcher(part)
                        .results()
                        .forEach(include -> included(include.group(1)).ifPresent(open::add));
            }
        }
        return globals.withValuesNamedIn(String.join("\n", reached));
    }

    String reachedByComputedNames(String text) {
        boolean computes = COMPUTED_NAME.matcher(text).find()
                || IMPORTED.matcher(text).results().anyMatch(name -> text.contains(name.group(1) + "["));
        return (computes ? globals.withValuesNamedIn(allTemplates()) : "") + globals.varsByComputedName(text);
    }

    private synchronized String allTemplates() {
        files = files == null ? source.list().files() : files;
        return files.stream()
                .filter(file -> file.endsWith(".ftl") && !file.endsWith(".sql.ftl"))
                .sorted()
                .map(file -> withoutComments(source.read(file).text()))
                .collect(joining("\n"));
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
