# The workflow is in workflow/Snakefile, where the catalog and `module` statements look for it.


include: "workflow/Snakefile"


# Snakemake takes no default target from an included file.
rule default:
    input:
        rules.all.input,
