title: A headless Service without a selector names one of its two IP families
