/* The command that mends each cause of a refusal, and the conditions under which it can. */
#include <string.h>

#include "utils/papi_doctor/checkup.h"

struct remedy remedy_for_missing_pmu(enum platform platform)
{
    static const struct remedy remedies[] = {
        [PLATFORM_BARE] = {"sudo dmesg | grep -i -e 'performance events' -e pmu  # the kernel's word on its PMU driver",
                           "Use a newer kernel, or enable the PMU in the firmware."},
        [PLATFORM_KVM] =
            {"virt-xml VM --edit --features pmu.state=on  # on the host; with plain QEMU: -cpu host,pmu=on",
             "The CPU must be passed through (host-passthrough). KVM gives no PMU on a hybrid Intel host, "
             "or with kvm.enable_pmu=0, whatever QEMU is told. In a cloud, choose a type that has a PMU."},
        [PLATFORM_VMWARE] = {"VM settings, Processors: tick 'Virtualize CPU performance counters'  # with the VM off",
                             "In the .vmx file that is vpmc.enable = \"TRUE\"; change the line if it is there, since a "
                             "key given twice stops the VM from starting. There are no counters in an EVC cluster, or "
                             "on a Windows host that runs Hyper-V."},
        [PLATFORM_HYPER_V] = {"Set-VMProcessor VM -Perfmon @(\"pmu\")  # on the host, with the VM off",
                              "This is documented for Intel CPUs only, and the VM does not start if the host's CPU "
                              "lacks the feature."},
        [PLATFORM_WSL] = {"hardwarePerformanceCounters=true  # in .wslconfig under [wsl2]; then wsl --shutdown",
                          "Hyper-V must offer counters on this CPU, which is documented for Intel's only."},
        [PLATFORM_XEN] = {"sudoedit /etc/default/grub  # on the host: add vpmu=on to GRUB_CMDLINE_XEN, update-grub and "
                          "reboot",
                          NULL},
        [PLATFORM_EC2] = {"choose another instance size  # one that fills a socket, or .metal",
                          "EC2 has no setting for it: smaller sizes have some of the events, or none."},
        [PLATFORM_GOOGLE] = {"gcloud compute instances create NAME --performance-monitoring-unit=standard",
                             "Only some machine series have the option. The levels architectural, standard and "
                             "enhanced let more and more events through."},
        [PLATFORM_AZURE] = {"choose another size of machine, or measure on your own hardware",
                            "Azure's hosts are not yours to configure, so Hyper-V's setting cannot be used."},
        [PLATFORM_OTHER] = {"turn on the virtual PMU in the machine's settings", NULL},
    };

    return remedies[platform];
}

struct remedy remedy_for_withheld(enum platform platform)
{
    if (platform == PLATFORM_EC2 || platform == PLATFORM_GOOGLE || platform == PLATFORM_AZURE)
        return remedy_for_missing_pmu(platform);
    return (struct remedy){"measure on the host, or have its owner lift the hypervisor's filter of events",
                           "An emulator counts only the few events that it models."};
}

static struct remedy remedy_for_blocked_call(const char *container)
{
    static const struct {
        const char *container, *command;
    } commands[] = {
        {"Podman", "podman run --security-opt seccomp=unconfined IMAGE"},
        {"Docker", "docker run --cap-add PERFMON IMAGE  # before Docker 23: --security-opt seccomp=unconfined"},
        {"Kubernetes", "securityContext: {capabilities: {add: [PERFMON]}}  # or seccompProfile: {type: Unconfined}"},
    };

    if (!container)
        return (struct remedy){.command =
                                   "sudo systemctl edit UNIT  # under systemd, add SystemCallFilter=perf_event_open"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (strcmp(container, commands[i].container) == 0)
            return (struct remedy){.command = commands[i].command};
    return (struct remedy){.command = "add perf_event_open to the container's seccomp profile"};
}

struct remedy remedy_for_refusal(const struct live_count *count, const struct surroundings *machine)
{
    switch (count->cause) {
    case PAPIX_CAUSE_NO_PMU:
        return remedy_for_missing_pmu(machine->platform);
    case PAPIX_CAUSE_HYPERVISOR:
        return remedy_for_withheld(machine->platform);
    case PAPIX_CAUSE_SANDBOX:
        return count->status == PAPI_EPERM
                   ? remedy_for_blocked_call(machine->container)
                   : (struct remedy){.command = "docker run --runtime=runc IMAGE  # Kubernetes: drop runtimeClassName"};
    case PAPIX_CAUSE_NO_PERF_EVENTS:
        return (struct remedy){.command =
                                   "grep -l CONFIG_PERF_EVENTS=y /boot/config-*  # and boot one of those kernels"};
    case PAPIX_CAUSE_SECURITY_MODULE:
        return (struct remedy){.command =
                                   "sudo ausearch -m avc -ts recent  # or: sudo dmesg | grep -i -e denied -e lockdown"};
    case PAPIX_CAUSE_PARANOID:
        return (struct remedy){"sudo sysctl kernel.perf_event_paranoid=2",
                               machine->container ? "A container shares this setting with its host: run it there."
                                                  : NULL};
    case PAPIX_CAUSE_NO_DESCRIPTORS:
        return (struct remedy){.command = "ulimit -n \"$(ulimit -Hn)\""};
    case PAPIX_CAUSE_TURNED_OFF:
        return (struct remedy){.command = "unset PAPI_DISABLE_COMPONENTS"};
    case PAPIX_CAUSE_COUNTERS_TAKEN:
    case PAPIX_CAUSE_DOES_NOT_FIT:
        return (struct remedy){.command = FIND_HOLDERS};
    case PAPIX_CAUSE_NOT_ON_THIS_CPU:
        if (count->status == PAPI_EINVAL_DOM)
            return (struct remedy){.command = "sudo sysctl kernel.perf_event_paranoid=1  # and count with :u:k"};
        return remedy_for_missing_pmu(machine->platform);
    default:
        return (struct remedy){.command = remedy_for_missing_pmu(PLATFORM_BARE).command};
    }
}
