package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.dbt.project.DbtEntries;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.dbt.project.Packages;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.template.jinja.JinjaTemplate;
import dev.sqlwarehouse.template.jinja.Run;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Provides the {@code docs} blocks of a project's Markdown files. */
public final class DocBlocks {
    private static final Pattern BLOCK =
            Pattern.compile("(?s)\\{%-?\\s*docs\\s+(\\w+)\\s*-?%}(.*?)\\{%-?\\s*enddocs\\s*-?%}");

    private final Packages packages;
    private final List<Mapping> entries = new ArrayList<>();
    private final Map<String, Value.Scalar> byQualifiedName = new HashMap<>();

    public DocBlocks(Packages packages, Problems problems) {
        this.packages = packages;
        for (DbtPackage home : packages.all()) {
            for (TextFile file : problems.attemptEach(home.allFiles(".md"), DbtPackage.Entry::read)) {
                BLOCK.matcher(file.text()).results().forEach(block -> {
                    byQualifiedName.put(
                            home.name() + "." + block.group(1),
                            Value.Scalar.ofText(
                                    file.location().atLine(SqlScanner.lineAt(file.text(), block.start(2))),
                                    block.group(2)));
                    Mapping none = Mapping.empty(Location.NONE);
                    entries.add(DbtEntries.of(
                                    "doc",
                                    block.group(1),
                                    new DbtEntries.Origin(home, file.path(), List.of()),
                                    none,
                                    none)
                            .put("block_contents", block.group(2).strip())
                            .done());
                });
            }
        }
    }

    public List<Mapping> entries() {
        return entries;
    }

    /** Returns the function {@code doc}, as a package's files have it. */
    Py functionOf(DbtPackage reader) {
        return Py.function("doc", args -> {
            String name = args.text(Math.max(0, args.positional().size() - 1), "name");
            Stream<String> homes = args.positional().size() > 1
                    ? Stream.of(args.text(0, "package"))
                    : Stream.concat(Stream.of(reader, packages.root()), packages.installed().stream())
                            .map(DbtPackage::name);
            Value.Scalar block = homes.flatMap(home -> Stream.ofNullable(byQualifiedName.get(home + "." + name)))
                    .findFirst()
                    .orElseThrow(() -> new WarehouseException(
                            "there is no docs block named '" + name + "'",
                            "add {% docs " + name + " %} to a .md file beside the models"));
            return Py.of(new JinjaTemplate(block.text(), block.location())
                    .evaluate(new Run((unknown, file) -> Optional.empty()))
                    .str()
                    .strip());
        });
    }
}
