rule report:
    input:
        needs("report"),
    output:
        products("report", "{key}"),
    log:
        "work/logs/report/{key}.log",
    shell:
        "{STAGE} {rule} {wildcards.key} {threads} >{log:q} 2>&1"


(PUBLISH,) = PLAN["jobs"]["publish"]


rule publish:
    input:
        needed_files(PLAN, "publish", PUBLISH),
    output:
        planned("publish"),
        result_names(PLAN),
    log:
        "work/logs/publish.log",
    shell:
        "{STAGE} {rule} {PUBLISH} {threads} >{log:q} 2>&1"
