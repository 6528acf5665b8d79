package dev.sqlwarehouse.template;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.ProjectSource;
import dev.sqlwarehouse.project.TextFile;
import java.util.List;

/** Represents a language that templates are written in. It adds syntax alone: the functions are the same in every one. */
public interface TemplateLanguage {
    /** Reads a project's macros, and adds their mistakes to {@code problems}. */
    Templates open(ProjectSource source, List<TextFile> macros, Globals globals, Problems problems);

    /** Returns whether a string from YAML has anything to render. */
    boolean isTemplate(String text);

    /** Starts to load, on another core, the classes that the first rendering needs. */
    void warmUp();
}
