package dev.sqlwarehouse.report.change;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Excerpt;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.report.TerminalText;
import dev.sqlwarehouse.report.rows.RowFormat;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a report as plain text, or as Markdown in which users' text is always code, and so can neither format, link nor mention. */
public final class Document {
    /** A pull request's comment may have 65,536 characters on GitHub. */
    private static final int MOST_MARKDOWN = 60_000;

    private static final int LONGEST_TEXT = 200;
    private static final int MOST_BLOCK_LINES = 80;
    private static final Pattern BACKTICKS = Pattern.compile("`+");

    private final boolean markdown;
    private final Secrets secrets;
    private final List<String> blocks = new ArrayList<>();

    public Document(boolean markdown, Secrets secrets) {
        this.markdown = markdown;
        this.secrets = secrets;
    }

    void title(Line line) {
        blocks.add((markdown ? "### " : "") + print(line));
    }

    void heading(Line line) {
        blocks.add((markdown ? "#### " : "") + print(line));
    }

    void paragraph(Line line) {
        blocks.add(print(line));
    }

    void list(List<Line> items) {
        if (!items.isEmpty()) {
            attach(items.stream().map(item -> "- " + print(item)).collect(joining("\n")));
        }
    }

    void table(List<Line> header, List<List<Line>> rows) {
        if (rows.isEmpty()) {
            return;
        }
        if (markdown) {
            Function<List<Line>, String> row = cells ->
                    cells.stream().map(cell -> print(cell).replace("|", "\\|")).collect(joining(" | ", "| ", " |"));
            attach(row.apply(header) + "\n|" + "---|".repeat(header.size()) + "\n"
                    + rows.stream().map(row).collect(joining("\n")));
        } else {
            attach(RowFormat.TABLE.print(
                    header.stream()
                            .map(name -> new Column(print(name), SqlType.TEXT))
                            .toList(),
                    rows.stream()
                            .map(cells -> new Row(cells.stream()
                                    .<@Nullable String>map(this::print)
                                    .toList()))
                            .toList()));
        }
    }

    void code(String language, List<String> lines) {
        List<String> all = TerminalText.inert(secrets.mask(String.join("\n", lines)))
                .lines()
                .toList();
        if (all.isEmpty()) {
            return;
        }
        int most = markdown ? MOST_BLOCK_LINES : all.size();
        String text = all.stream()
                .limit(most)
                .map(line -> markdown ? Excerpt.of(line, 2 * LONGEST_TEXT) : line)
                .collect(joining("\n"));
        String fence = "`".repeat(Math.max(3, longestBackticks(text) + 1));
        attach(markdown ? fence + language + "\n" + text + "\n" + fence : text);
        if (all.size() > most) {
            blocks.add(Spelling.count(all.size() - most, "more line") + "; `-Dformat=json` has them all.");
        }
    }

    /** On a console, what belongs to a heading stands indented below it. */
    private void attach(String block) {
        if (markdown) {
            blocks.add(block);
        } else {
            blocks.set(
                    blocks.size() - 1,
                    blocks.get(blocks.size() - 1) + "\n" + block.indent(2).stripTrailing());
        }
    }

    private String print(Line line) {
        return line.print(text -> {
            String shown = TerminalText.inert(Excerpt.of(secrets.mask(text), LONGEST_TEXT))
                    .replace("\n", "\\n")
                    .replace("\t", "\\t");
            if (!markdown) {
                return shown;
            }
            String fence = "`".repeat(longestBackticks(shown) + 1);
            String space = shown.isBlank() || shown.matches("[` ].*|.*[` ]") ? " " : "";
            return fence + space + shown + space + fence;
        });
    }

    private static int longestBackticks(String text) {
        return BACKTICKS
                .matcher(text)
                .results()
                .mapToInt(run -> run.group().length())
                .max()
                .orElse(0);
    }

    @Override
    public String toString() {
        var text = new StringBuilder();
        for (String block : blocks) {
            if (markdown && text.length() + block.length() > MOST_MARKDOWN) {
                return text + "The rest is too long for a comment; `-Dformat=json` has it all.\n";
            }
            text.append(block).append("\n\n");
        }
        return text.toString().stripTrailing() + "\n";
    }
}
