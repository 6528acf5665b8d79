package dev.sqlwarehouse.dbt.project;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.sql.SqlScanner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a {@code .env} file as dbt does, which is in the dialect of python-dotenv. Java's libraries read other dialects. */
public final class DotEnv {
    private static final String FILE = ".env";
    private static final String BLANKS = "[^\\S\\n]*+";
    private static final String NAME = BLANKS + "(?:export[^\\S\\n]++)?+(?<name>'[^'\\n]++'|[^\\s=#]++)" + BLANKS;
    private static final String QUOTED =
            "(?:'(?<single>(?:[^'\\\\]|\\\\.)*+)'|\"(?<double>(?:[^\"\\\\]|\\\\.)*+)\")" + BLANKS + "(?:#[^\\n]*+)?";
    private static final Pattern ASSIGNMENT = Pattern.compile(
            NAME + "=(?:" + BLANKS + QUOTED + "|(?!" + BLANKS + "['\"])(?<bare>[^\\n]*+))(?:\\n|\\z)", Pattern.DOTALL);
    private static final Pattern START_OF_ASSIGNMENT = Pattern.compile(NAME + "=");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}:]*)(?::-([^}]*))?}");

    private DotEnv() {}

    /**
     * Returns the process's variables, over those of the nearest file. dbt looks upwards from where it is started, which may be
     * the project's folder or the working one.
     */
    public static Map<String, String> beneath(Map<String, String> process, Path directory, Path workingDirectory) {
        Path project = directory.toAbsolutePath().normalize();
        Path working = workingDirectory.toAbsolutePath().normalize();
        boolean disabled = process.getOrDefault("PYTHON_DOTENV_DISABLED", "").matches("(?i)1|t(rue)?|y(es)?");
        return Stream.concat(upwards(project).takeWhile(folder -> !working.startsWith(folder)), upwards(working))
                .map(folder -> folder.resolve(FILE))
                // A folder of this name is a Python environment, and a pipe is how a vault hands the file over.
                .filter(file -> !disabled && Files.exists(file) && !Files.isDirectory(file))
                .findFirst()
                .map(file -> read(TextFile.read(file, file.startsWith(project) ? FILE : file.toString()), process))
                .orElse(process);
    }

    private static Stream<Path> upwards(Path folder) {
        return Stream.iterate(folder, Objects::nonNull, Path::getParent);
    }

    static Map<String, String> read(TextFile file, Map<String, String> process) {
        String text = file.text().replaceAll("\\r\\n?", "\n") + "\n";
        Map<String, String> all = new HashMap<>(process);
        for (int at = 0; at < text.length(); ) {
            Matcher assignment = ASSIGNMENT.matcher(text).region(at, text.length());
            if (assignment.lookingAt()) {
                String name = assignment.group("name").replaceFirst("^'(.+)'$", "$1");
                if (!process.containsKey(name)) {
                    all.put(name, expanded(valueOf(assignment), all));
                }
                at = assignment.end();
            } else if (START_OF_ASSIGNMENT
                    .matcher(text)
                    .region(at, text.length())
                    .lookingAt()) {
                // dbt would leave the variable unset, and a default might then name production.
                throw new WarehouseException(
                        file.location().atLine(SqlScanner.lineAt(text, at)),
                        "this value does not end at its closing quote",
                        "close the quote, and put only a comment after it");
            } else {
                at = text.indexOf('\n', at) + 1;
            }
        }
        return all;
    }

    private static String valueOf(Matcher assignment) {
        if (assignment.group("bare") != null) {
            return assignment.group("bare").replaceFirst("(?s)\\s#.*", "").strip();
        }
        return assignment.group("single") != null
                ? unescaped(assignment.group("single"), "\\'", "\\'")
                : unescaped(assignment.group("double"), "\\'\"abfnrtv", "\\'\"\007\b\f\n\r\t\013");
    }

    private static String unescaped(String text, String letters, String meanings) {
        return ESCAPE.matcher(text).replaceAll(escape -> {
            int place = letters.indexOf(escape.group(1));
            return Matcher.quoteReplacement(place < 0 ? escape.group() : meanings.substring(place, place + 1));
        });
    }

    private static String expanded(String value, Map<String, String> known) {
        return VARIABLE.matcher(value)
                .replaceAll(variable -> Matcher.quoteReplacement(
                        known.getOrDefault(variable.group(1), Objects.toString(variable.group(2), ""))));
    }
}
