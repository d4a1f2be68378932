# What several programs link.
include common/base/local.mk
include common/format/local.mk
include common/sums/local.mk
include common/settings/local.mk
include common/filter/local.mk
include common/symbols/local.mk
